#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <unordered_set>
#include <utility>

#include "base/number_format.hpp"
#include "base/strings.hpp"
#include "tools/dump/dump_reader.hpp"
#include "tools/dump/dump_times.hpp"
#include "tools/dump/npy_writer.hpp"

namespace orrery {
namespace {

struct Sidecar {
  FrameRate rate;
  std::vector<std::string> labels;
  Timeline timeline{std::vector<Moment>{}};
  int digits = 0;
  std::optional<double> epoch;
};

/// Consumes the times as they are parsed, so that a long run needs no memory.
Sidecar parseSidecar(std::istream& file) {
  using nlohmann::json;
  Sidecar sidecar;
  std::optional<TimelineBuilder> timeline;
  std::string key;
  double lastTime = -1;
  const auto keep = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth == 1 && event == json::parse_event_t::key) key = parsed;
    if (depth == 1 && event == json::parse_event_t::array_end && key == "fps") {
      sidecar.rate = FrameRate::parse(parsed.at(0).dump() + "/" + parsed.at(1).dump());
    }
    if (depth != 2 || event != json::parse_event_t::value) return true;
    if (key != "times") return key != "frames";
    const double time = parsed;
    if (time <= std::exchange(lastTime, time)) throw std::runtime_error("the times do not ascend");
    if (!timeline) timeline.emplace(sidecar.rate);
    timeline->add(sidecar.rate.at(time));
    return false;
  };
  const json rest = json::parse(file, keep);
  rest.at("labels").get_to(sidecar.labels);
  if (std::unordered_set(sidecar.labels.begin(), sidecar.labels.end()).size() !=
      sidecar.labels.size()) {
    throw std::runtime_error("a label is given twice");
  }
  if (timeline) sidecar.timeline = std::move(*timeline).finish();
  if (const json digits = rest.value("digits", json()); !digits.is_null()) {
    sidecar.digits = static_cast<int>(std::clamp<double>(digits, 1, exactDigits));
  }
  if (const json epoch = rest.value("epoch", json()); epoch.is_number())
    sidecar.epoch = epoch.get<double>();
  return sidecar;
}

class NpyReader final : public DumpReader {
 public:
  explicit NpyReader(ByteStream bytes) : bytes_(std::move(bytes)) {
    const auto [frames, rows] = readShape();
    if (frames == 0 || rows == 0) bytes_.fail("empty-dump", "the dump contains no rows");
    readSidecar();
    if (frames != static_cast<double>(sidecar_.timeline.size()) ||
        rows != static_cast<double>(getLabels().size())) {
      bytes_.fail(
          "bad-dump",
          fmt::format("the array has {} frames of {} rows, but '{}' lists {} times and {} labels",
                      frames, rows, getSidecarName(), sidecar_.timeline.size(),
                      getLabels().size()));
    }
  }

  [[nodiscard]] DumpFormat getFormat() const override { return DumpFormat::npy; }
  [[nodiscard]] const std::vector<std::string>& getLabels() const override {
    return sidecar_.labels;
  }
  [[nodiscard]] FrameRate getRate() const override { return sidecar_.rate; }
  [[nodiscard]] Precision getPrecision() const override { return {sidecar_.digits}; }
  [[nodiscard]] std::optional<double> getEpoch() const override { return sidecar_.epoch; }

  Block readBlock() override {
    constexpr std::size_t posesPerBlock = 10'000;
    const std::size_t left = sidecar_.timeline.size() - framesRead_;
    moments_.resize(std::min(left, 1 + posesPerBlock / getLabels().size()));
    for (Moment& moment : moments_) moment = sidecar_.timeline[framesRead_++];
    poses_.resize(moments_.size() * getLabels().size());
    if (left != 0) {
      readExactly(reinterpret_cast<char*>(poses_.data()), poses_.size() * sizeof(Pose));
      requireFinite();
    } else if (char extra = 0; bytes_.read(&extra, 1) != 0) {
      bytes_.fail("bad-dump", "there is more data than the array's shape specifies");
    }
    return makeBlock(moments_, poses_);
  }

 private:
  void readExactly(char* out, std::size_t size) {
    if (bytes_.read(out, size) != size) bytes_.fail("bad-dump", "the dump is truncated");
  }

  /// The frame count and the row count. The header is the text of a Python dictionary.
  std::pair<double, double> readShape() {
    std::array<unsigned char, npyMagic.size() + 6> lead{};
    const bool shortLength = bytes_.start().substr(npyMagic.size()).starts_with('\x01');
    readExactly(reinterpret_cast<char*>(lead.data()), lead.size() - (shortLength ? 2 : 0));
    std::string header(lead[npyMagic.size() + 2] + 256 * lead[npyMagic.size() + 3], '\0');
    readExactly(header.data(), header.size());
    const std::vector<std::string_view> words = split(header, " \n{}():,'\"");
    const auto word = [&](std::string_view key, std::ptrdiff_t offset) {
      const auto found = std::find(words.begin(), words.end(), key);
      return words.end() - found > offset ? found[offset] : std::string_view();
    };
    const std::optional<double> frames = parseNumber(word("shape", 1));
    const std::optional<double> rows = parseNumber(word("shape", 2));
    if (word("descr", 1) != "<f8" || word("fortran_order", 1) != "False" || !frames || !rows ||
        word("shape", 3) != "3" || word("shape", 4) != "4") {
      bytes_.fail("not-a-dump",
                  "this is not a dump of poses: float64 in C order, of shape (frames, rows, 3, 4)");
    }
    return {*frames, *rows};
  }

  [[nodiscard]] std::string getSidecarName() const { return findNpySidecar(bytes_.name()); }

  void readSidecar() {
    std::ifstream file(getSidecarName(), std::ios::binary);
    if (!file) {
      bytes_.fail(
          "bad-dump",
          fmt::format("cannot open '{}', which contains its labels and times", getSidecarName()),
          "'orrery run -o FILE.npy' writes the two files; keep them together");
    }
    try {
      sidecar_ = parseSidecar(file);
    } catch (const Error& error) {
      throw Error("bad-dump", error.diagnostics().front().message, {.file = getSidecarName()});
    } catch (const std::exception& error) {
      throw Error("bad-dump", fmt::format("cannot read labels and times: {}", error.what()),
                  {.file = getSidecarName()});
    }
  }

  void requireFinite() const {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      double zero = 0;
      for (const double number : poses_[i]) zero += number * 0;
      if (zero == 0) continue;
      bytes_.fail("bad-dump",
                  fmt::format("'{}' is not finite in frame {}", getLabels()[i % getLabels().size()],
                              moments_[i / getLabels().size()].frame));
    }
  }

  ByteStream bytes_;
  Sidecar sidecar_;
  std::size_t framesRead_ = 0;
  std::vector<Moment> moments_;
  std::vector<Pose> poses_;
};

}  // namespace

std::unique_ptr<DumpReader> openNpyDump(ByteStream bytes) {
  return std::make_unique<NpyReader>(std::move(bytes));
}

}  // namespace orrery
