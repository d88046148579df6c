// The data in the player's page. tests/viewer tests the page in a browser.
#include "orrery/view.hpp"

#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "support/export_samples.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;
using Numbers = std::vector<double>;

/// Decodes a page as viewer/page_data.ts describes it.
class PageReader {
 public:
  explicit PageReader(const std::string& page) {
    const std::size_t start = page.find('>', page.find("<script id=\"recording\"")) + 1;
    data = json::parse(page.substr(start, page.find("</script", start) - start));

    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::vector<Bytef> compressed;
    std::size_t bits = 0, bitCount = 0;
    for (const char digit : data["buffer"].get_ref<const std::string&>()) {
      bits = bits << 6U | digits.find(digit);
      bitCount += 6;
      if (bitCount >= 8) compressed.push_back(static_cast<Bytef>(bits >> (bitCount -= 8)));
    }
    const json& lastArray = data["arrays"].back();
    uLongf size = lastArray[1].get<uLongf>() + 8 * lastArray[2].get<uLongf>();
    buffer_.resize(size);
    REQUIRE(uncompress(buffer_.data(), &size, compressed.data(), compressed.size()) == Z_OK);
  }

  /// For float32 and float64 arrays.
  [[nodiscard]] Numbers getArray(const json& id) const {
    const json& array = data["arrays"][id.get<std::size_t>()];
    return array[0] == "float32" ? readValues<float>(array) : readValues<double>(array);
  }
  [[nodiscard]] const json& getTracks(std::size_t scenario = 0, std::size_t side = 0) const {
    return data["scenarios"][scenario]["scenes"][side];
  }

  json data;

 private:
  template <class Number>
  [[nodiscard]] Numbers readValues(const json& array) const {
    std::vector<Number> values(array[2].get<std::size_t>());
    std::memcpy(values.data(), &buffer_[array[1].get<std::size_t>()],
                values.size() * sizeof(Number));
    return {values.begin(), values.end()};
  }

  std::vector<Bytef> buffer_;
};

Options collectWarnings(std::vector<Diagnostic>& warnings, Options options = {}) {
  options.onWarning = [&warnings](const Diagnostic& warning) { warnings.push_back(warning); };
  return options;
}

}  // namespace

TEST_CASE("a page stores a constant pose once, in double precision") {
  const PageReader page(viewPage(parseScene("<Transform translation='0.1 0 -2' scale='2 3 4'/>")));
  CHECK(page.getArray(page.getTracks()["poses"][0]) ==
        Numbers{0.1, 0, -2, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 1, 0, 2, 3, 4});
  CHECK(page.getArray(page.data["scenarios"][0]["times"]) == Numbers{0});
}

TEST_CASE("a joint is positioned at its current center") {
  const PageReader page(viewPage(parseScene("<HAnimJoint DEF='J' center='1 0 0'/>"),
                                 {.fps = {1}, .events = {{2, "J.center", "5 0 0"}}}, {.count = 3}));
  const Numbers pose = page.getArray(page.getTracks()["poses"][0]);
  CHECK(Numbers(pose.begin(), pose.begin() + 3) == Numbers{1, 1, 5});
}

TEST_CASE("names stay text in a page") {
  const PageReader page(viewPage(
      Scene::fromString("<Scene><Transform DEF='&lt;/script>&lt;!--'/></Scene>", "<b>\xFF.x3d")));
  CHECK(page.data["scenes"][0]["rows"][0]["label"] == "</script><!--");
  CHECK(page.data["scenes"][0]["name"] == "<b>\uFFFD.x3d");
}

TEST_CASE("a page of a scene 100,000 rows deep has 400 rows and a note") {
  std::vector<Diagnostic> warnings;
  const PageReader page(viewPage(parseScene(makeChainXml(100'000)), collectWarnings(warnings)));
  CHECK(page.data["scenes"][0]["rows"].size() == 400);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "thinned");
  CHECK(page.data["notes"] == json::array({warnings[0].message}));
}

TEST_CASE("a page keeps the row and the frame of the first difference") {
  const auto makeScene = [](std::string_view lastValue) {
    return parseScene(makeChainXml(500) + "<Transform><Transform DEF='Late'/></Transform>" +
                      makeAnimationXml("B", "Late.translation", "cycleInterval='20'",
                                       fmt::format("0 0 0, 0 0 0, 0 0 0, {}", lastValue)));
  };
  const PageReader page(viewPage(makeScene("0 0 0"), makeScene("0 1 0"),
                                 {.frames = {.duration = 20}, .play = {.fps = {20}}}));
  const json& scenario = page.data["scenarios"][0];
  const json& line = scenario["comparison"]["lines"][0];
  CHECK(line["time"] == 15.05);
  CHECK(page.data["scenes"][0]["rows"][line["row"]["index"].get<std::size_t>()]["label"] == "Late");
  CHECK(scenario["comparison"]["differingRows"] == json::array({line["row"]["index"]}));
  const Numbers times = page.getArray(scenario["times"]);
  CHECK(times.size() < 401);
  CHECK(std::ranges::contains(times, 15.05));
}

TEST_CASE("a page has the verdict and the pairing of compare") {
  const auto makeScene = [](const std::string& name, std::string_view x) {
    return parseScene(fmt::format("<Transform DEF='{}'/>", name) +
                      makeAnimationXml("A", name + ".translation", "cycleInterval='0.1'",
                                       fmt::format("0 0 0, 0 0 0, 0 0 0, {} 0 0", x)));
  };
  const Scene first = makeScene("Hand", "1"), second = makeScene("Gripper", "1.001");
  CompareOptions options{.map = {{"Hand", "Gripper"}}};
  CHECK(PageReader(viewPage(first, second, options)).data["alike"] == false);
  options.positionTolerance = 0.01;
  options.play.nodes = {"Hand"};
  options.play.events = {{0, "Hand.scale", "2 2 2"}};
  const PageReader page(viewPage(first, second, options));
  CHECK(page.data["alike"] == true);
  CHECK(page.data["scenes"][1]["rows"][0]["partner"] == 0);
  CHECK(page.data["scenes"][0]["name"] != page.data["scenes"][1]["name"]);
}

TEST_CASE("a difference in vertices refers to the row that owns the mesh") {
  const auto makeScene = [](std::string_view weight) {
    return parseScene(fmt::format(
        "<Transform/><HAnimHumanoid DEF='H'><HAnimJoint DEF='J' containerField='skeleton' "
        "translation='1 0 0' skinCoordIndex='0' skinCoordWeight='{}'/>"
        "<Coordinate DEF='P' containerField='skinCoord' point='0 0 0'/>"
        "<Shape containerField='skin'><PointSet><Coordinate USE='P'/></PointSet></Shape>"
        "</HAnimHumanoid>",
        weight));
  };
  const PageReader page(viewPage(makeScene("1"), makeScene("0.5")));
  CHECK(page.data["alike"] == false);
  CHECK(page.data["scenarios"][0]["comparison"]["lines"][0]["row"]["index"] == 1);
}

TEST_CASE("a page shows a Z-up scene after conversion") {
  const PageReader page(viewPage(parseScene("<Transform DEF='A' translation='1 2 3'/>"),
                                 parseScene("<Transform DEF='A' translation='1 -3 2'/>"),
                                 {.upAxis = UpAxis::z}));
  CHECK(page.data["alike"] == true);
  const Numbers pose = page.getArray(page.getTracks(0, 1)["poses"][0]);
  CHECK(computeMaxAbsDifference({pose[0], pose[1], pose[2]}, glm::dvec3(1, 2, 3)) < 1e-15);
}

TEST_CASE("a page records a Switch and a material for each frame") {
  const std::string box =
      "<Shape><Appearance><Material DEF='M' transparency='0.5'/></Appearance><Box/></Shape>";
  const Options options{.fps = {1},
                        .events = {{2, "M.transparency", "0.25"}, {1, "S.whichChoice", "0"}}};
  const PageReader page(viewPage(
      parseScene("<Switch DEF='S'>" + box + "</Switch><Switch><Shape><Cone/></Shape></Switch>"),
      options, {.count = 3}));
  const json& shapes = page.getTracks()["shapes"];
  REQUIRE(shapes.size() == 1);
  CHECK(page.getArray(shapes[0]["visible"]) == Numbers{0, 1, 1});
  const Numbers material = page.getArray(shapes[0]["material"]);
  CHECK(Numbers(material.end() - 3, material.end()) == Numbers{0.5, 0.5, 0.75});
  CHECK(page.data["notes"].empty());
}

TEST_CASE("an animated field that the page cannot show is reported") {
  std::vector<Diagnostic> warnings;
  (void)viewPage(parseScene("<Shape><PointSet><Coordinate point='0 0 0'/><Color DEF='C' "
                            "color='1 0 0'/></PointSet></Shape>"),
                 collectWarnings(warnings, {.events = {{1, "C.color", "0 1 0"}}}));
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "look-frozen");
}

TEST_CASE("an invalid mesh is omitted with a located warning") {
  std::vector<Diagnostic> warnings;
  const PageReader page(
      viewPage(parseScene("<Shape><Box/></Shape>\n<Shape><IndexedFaceSet coordIndex='0 1 "
                          "5'><Coordinate point='0 0 0, 1 0 0'/></IndexedFaceSet></Shape>"),
               collectWarnings(warnings)));
  CHECK(page.data["scenes"][0]["shapes"].size() == 1);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].severity == Severity::warning);
  CHECK(warnings[0].location.line == 2);
}

TEST_CASE("view rejects another format's extension, and comparison options for one scene") {
  const TemporaryDirectory directory;
  const std::string command = "orrery view scenes/door.x3d -o " + directory.path().string();
  CHECK(runShell(command + "/page.svg").status == 2);
  CHECK(runShell(command + "/page.html --named").status == 2);
  CHECK(std::filesystem::is_empty(directory.path()));
}

}  // namespace orrery::test
