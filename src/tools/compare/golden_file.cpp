// A golden is the line "orrery-golden VERSION SIZE CRC32", then a zlib stream of SIZE bytes. Those
// are the members that `transferMembers` lists, little-endian, with a count before each sequence.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "io/format_detection.hpp"
#include "tools/compare/golden.hpp"

namespace orrery {
namespace {

constexpr int goldenFormatVersion = 1;
static_assert(std::endian::native == std::endian::little);

template <class T, class Expected>
concept SameStruct = std::same_as<std::remove_const_t<T>, Expected>;

/// Calls `transfer` with the stored members of `x`, in the order of the file.
template <class T>
void transferMembers(auto& transfer, T& x) {
  if constexpr (SameStruct<T, Golden>) {
    transfer(x.options, x.epoch, x.outline, x.signatures, x.triggers, x.passLists, x.scenarios);
  } else if constexpr (SameStruct<T, CompareOptions>) {
    transfer(x.tolerance, x.radius, x.positionTolerance, x.angleTolerance, x.named, x.exclude,
             x.posesOnly, x.frames.start, x.frames.count, x.frames.duration, x.frames.at,
             x.play.fps, x.play.epoch, x.play.play, x.play.events, x.play.seed, x.play.nodes,
             x.play.space, x.play.local, x.play.keepGoing, x.load.urlMap, x.load.overrides);
  } else if constexpr (SameStruct<T, FrameRate>) {
    transfer(x.frames, x.seconds);
  } else if constexpr (SameStruct<T, Event>) {
    transfer(x.time, x.field, x.value);
  } else if constexpr (SameStruct<T, UrlMapping>) {
    transfer(x.prefix, x.directory);
  } else if constexpr (SameStruct<T, FieldOverride>) {
    transfer(x.field, x.value);
  } else if constexpr (SameStruct<T, Outline>) {
    transfer(x.rows, x.signals, x.unresolvedUrls, x.shapeCount, x.errorBound, x.endTime,
             x.frameRate, x.isGltf, x.containsGltf, x.hasOnlyPoses);
  } else if constexpr (SameStruct<T, Outline::Row>) {
    transfer(x.label, x.parent, x.visibility, x.shapeCount, x.isDriven);
  } else if constexpr (SameStruct<T, Outline::Signal>) {
    transfer(x.channel, x.label, x.fieldName, x.owners, x.initialValue, x.vertexCount, x.isRigid,
             x.isDiscrete, x.isConstant);
  } else if constexpr (SameStruct<T, RowSignature>) {
    transfer(x.row, x.otherChannels);
    for (auto& number : x.meanPose) transfer(number);
  } else if constexpr (SameStruct<T, Trigger>) {
    transfer(x.label, x.kind, x.recordIndex);
  } else if constexpr (SameStruct<T, ComparisonPass>) {
    transfer(x.rate, x.firstFrame, x.frameCount, x.extraTimes, x.isSparse);
  } else if constexpr (SameStruct<T, Golden::RecordedScenario>) {
    transfer(x.gesture.events, x.gesture.firstRepetitionSize, x.passListIndex, x.tracks,
             x.isPartlyStarted, x.error, x.fingerprint);
  } else if constexpr (SameStruct<T, Golden::RecordedTrack>) {
    transfer(x.signal, x.finalPeriod, x.segmentsByPass);
  } else {
    static_assert(SameStruct<T, Golden::Segment>);
    transfer(x.end, x.lastValue, x.digest);
  }
}

template <class T>
concept StoredAsBytes = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept StoredAsSequence = requires(T x) { x.resize(0); };
template <class T>
concept StoredAsOptional = requires(T x) { x.has_value(); };

struct GoldenWriter {
  std::string bytes;

  void operator()(const auto&... values) { (write(values), ...); }

  template <class T>
  void write(const T& value) {
    if constexpr (StoredAsBytes<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      write(value.string());
    } else if constexpr (StoredAsOptional<T>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (StoredAsSequence<T>) {
      write(static_cast<std::uint32_t>(value.size()));
      for (const auto& element : value) write(element);
    } else {
      transferMembers(*this, value);
    }
  }
};

struct GoldenReader {
  std::string_view bytes;
  bool isValid = true;

  void operator()(auto&... values) { (read(values), ...); }

  template <class T>
  T readValue() {
    T value{};
    read(value);
    return value;
  }

  template <class T>
  void read(T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = readValue<std::uint8_t>() != 0;
    } else if constexpr (StoredAsBytes<T>) {
      isValid = isValid && bytes.size() >= sizeof value;
      if (!isValid) return;
      bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      value = readValue<std::string>();
    } else if constexpr (StoredAsOptional<T>) {
      if (readValue<bool>()) value = readValue<typename T::value_type>();
    } else if constexpr (StoredAsSequence<T>) {
      for (auto count = readValue<std::uint32_t>(); count != 0 && isValid; --count) {
        value.push_back(readValue<typename T::value_type>());
      }
    } else {
      transferMembers(*this, value);
    }
  }
};

bool isValidOutline(const Outline& outline) {
  const auto isRowOrWorld = [&](std::uint32_t row) {
    return row == invalidIndex || row < outline.rows.size();
  };
  for (std::uint32_t index = 0; index < outline.rows.size(); ++index) {
    const Outline::Row& row = outline.rows[index];
    if (row.parent != invalidIndex && row.parent >= index) return false;
    if (!outline.hasOnlyPoses &&
        (outline.isPose(row.visibility) || row.visibility >= outline.getSignalCount())) {
      return false;
    }
  }
  return std::ranges::all_of(outline.signals, [&](const Outline::Signal& signal) {
    return std::ranges::all_of(signal.owners, isRowOrWorld);
  });
}

bool isValidPass(const ComparisonPass& pass) {
  return pass.firstFrame >= 0 && pass.firstFrame <= limits::maxFrame && pass.frameCount >= 0 &&
         pass.frameCount <= limits::maxFramesPerRun && pass.getSampleCount() != 0 &&
         std::ranges::is_sorted(pass.extraTimes);
}

bool isValidTrack(const Golden::RecordedTrack& track, const Outline& outline,
                  std::span<const ComparisonPass> passes) {
  if (track.signal >= outline.getSignalCount() || track.segmentsByPass.size() != passes.size()) {
    return false;
  }
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    std::uint64_t begin = 0;
    for (const Golden::Segment& segment : track.segmentsByPass[pass]) {
      if (segment.end < begin) return false;
      begin = segment.end + 1;
    }
    if (begin != passes[pass].getSampleCount()) return false;
  }
  return true;
}

/// Checks every index, since a checksum does not protect against a faulty writer.
bool isConsistent(const Golden& golden) {
  const auto isValidScenario = [&](const Golden::RecordedScenario& scenario) {
    if (scenario.gesture.firstRepetitionSize > scenario.gesture.events.size()) return false;
    const bool isPlayed = scenario.error.empty();
    if (isPlayed && scenario.passListIndex >= golden.passLists.size()) return false;
    std::span<const ComparisonPass> passes;
    if (isPlayed) passes = golden.passLists[scenario.passListIndex];
    return std::ranges::all_of(scenario.tracks, [&](const Golden::RecordedTrack& track) {
      return isValidTrack(track, golden.outline, passes);
    });
  };
  return isValidOutline(golden.outline) && !golden.scenarios.empty() &&
         golden.scenarios.front().error.empty() &&
         std::ranges::all_of(golden.passLists,
                             [](const std::vector<ComparisonPass>& passes) {
                               return !passes.empty() && std::ranges::all_of(passes, isValidPass);
                             }) &&
         std::ranges::all_of(golden.scenarios, isValidScenario) &&
         std::ranges::all_of(golden.triggers,
                             [&](const Trigger& trigger) {
                               return trigger.recordIndex == invalidIndex ||
                                      trigger.recordIndex < golden.scenarios.size();
                             }) &&
         std::ranges::all_of(golden.signatures, [&](const RowSignature& signature) {
           return signature.row < golden.outline.rows.size();
         });
}

std::string formatGoldenHeader(std::size_t size, std::string_view compressed) {
  return fmt::format(
      "{} {} {} {:08x}\n", goldenMagic, goldenFormatVersion, size,
      crc32_z(0, reinterpret_cast<const Bytef*>(compressed.data()), compressed.size()));
}

}  // namespace

std::string encodeGolden(const Golden& golden) {
  GoldenWriter writer;
  writer(golden);
  if (writer.bytes.size() > limits::maxFileBytes) {
    throw Error("limit", "the golden would exceed 2 GiB", {}, "--nodes selects fewer rows");
  }
  uLongf size = compressBound(writer.bytes.size());
  std::string compressed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(compressed.data()), &size,
               reinterpret_cast<const Bytef*>(writer.bytes.data()), writer.bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  compressed.resize(size);
  return formatGoldenHeader(writer.bytes.size(), compressed) + compressed;
}

Golden readGolden(ByteStream& bytes) {
  constexpr double maxDeflateRatio = 1032;
  const auto failDamaged = [&] {
    bytes.fail("bad-golden", "the golden is truncated or damaged",
               "restore it, or record it again with --update --force");
  };
  const std::string file = bytes.readAll();
  const std::string_view header = std::string_view(file).substr(0, file.find('\n') + 1);
  const std::string_view compressed = std::string_view(file).substr(header.size());
  const std::vector<std::string_view> words = split(header);
  if (words.size() > 1 && parseNumber(words[1]).value_or(0) > goldenFormatVersion) {
    bytes.fail("bad-golden",
               fmt::format("the golden has format version {}, and this orrery reads version {}",
                           truncateText(words[1]), goldenFormatVersion),
               "upgrade orrery");
  }
  const double statedSize = words.size() > 2 ? parseNumber(words[2]).value_or(-1) : -1;
  if (statedSize < 0 || statedSize > limits::maxFileBytes ||
      statedSize > maxDeflateRatio * static_cast<double>(compressed.size()) ||
      header != formatGoldenHeader(static_cast<std::size_t>(statedSize), compressed)) {
    failDamaged();
  }
  std::string payload(static_cast<std::size_t>(statedSize), '\0');
  uLongf size = payload.size();
  if (uncompress(reinterpret_cast<Bytef*>(payload.data()), &size,
                 reinterpret_cast<const Bytef*>(compressed.data()), compressed.size()) != Z_OK ||
      size != payload.size()) {
    failDamaged();
  }
  GoldenReader reader{payload};
  auto golden = reader.readValue<Golden>();
  if (!reader.isValid || !reader.bytes.empty() || !isConsistent(golden)) failDamaged();
  for (Event& event : golden.options.play.events) event.location.file = bytes.name();
  return golden;
}

}  // namespace orrery
