#include "io/byte_stream.hpp"
#include "io/format_detection.hpp"
#include "io/url.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

TEST_CASE("the content determines the format, and the extension only resolves ambiguity") {
  using enum FileFormat;
  using namespace std::string_literals;
  const auto [start, name, expected] = GENERATE(table<std::string, std::string, FileFormat>({
      {"\xEF\xBB\xBF\n<X3D>", "a.json", x3dXml},
      {"\xFF\xFE#\0X\0003\0D\0"s, "a.x3d", x3dClassic},
      {"<X3D>", "a.HTM.gz", html},
      {"<!-- a > b -->\n<!doctype  HTML>", "a.x3d", html},
      {"<!DOCTYPE html><html xmlns='http://www.w3.org/1999/xhtml'>", "a", x3dXml},
      {R"({"$schema": {"asset": 1}, "X3D": {"@vers)", "a.jsonl", x3dJson},
      {R"({"accessors": [{"count)", "a.json", gltf},
      {R"({"frame":0,"time":0,"node":"X3D"})", "a.json", jsonLines},
      {"glTF\2", "a.bin", glb},
      {"\x93NUMPY", "a", npy},
      {"orrery-golden 1", "a.csv", golden},
      {"frame,time,node", "a.golden", csv},
      {"", "a.gltf", gltf},
      {"", "a", unknown},
  }));
  CAPTURE(start, name);
  CHECK(detectFormat(start, name) == expected);
}

TEST_CASE("readText converts UTF-16 whatever the chunk boundaries are") {
  std::string bytes = "\xFF\xFE";
  std::string expected;
  for (int i = 0; i < 2000; ++i) {
    bytes.append("a\0\x3D\xD8\x00\xDE", 6);
    expected += "a\U0001F600";
  }
  const auto readAllText = [](ByteStream stream) {
    std::string text;
    std::array<char, 7> chunk{};
    while (const std::size_t count = stream.readText(chunk.data(), chunk.size())) {
      text.append(chunk.data(), count);
    }
    return text;
  };
  CHECK(readAllText(ByteStream::fromBytes(bytes, "a")) == expected);
  bytes.pop_back();
  CHECK(captureErrorCode([&] { readAllText(ByteStream::fromBytes(bytes, "a")); }) ==
        "bad-encoding");
}

TEST_CASE("data URLs decode the base64 vectors of RFC 4648") {
  CHECK(decodeDataUrl("data:;base64,") == "");
  CHECK(decodeDataUrl("data:;base64,Zg==") == "f");
  CHECK(decodeDataUrl("data:;base64,Zm8") == "fo");
  CHECK(decodeDataUrl("DATA:a/b;BASE64,Zm9v\nYmFy#name") == "foobar");
  CHECK(decodeDataUrl("data:,a%00%2Cb+c") == std::string("a\0,b+c", 6));
  CHECK(decodeDataUrl("data:;base64,Zm9vY") == std::nullopt);
  CHECK(decodeDataUrl("data:;base64,Z!") == std::nullopt);
  CHECK(decodeDataUrl("data:text") == std::nullopt);
}

TEST_CASE("a URL is a network URL if it has an authority or a remote scheme") {
  for (const char* url : {"https://example.invalid/a", "//example.invalid/a", " urn:web3d:a"}) {
    CHECK(isNetworkUrl(url));
  }
  for (const char* url : {"a.x3d", "C:\\a.x3d", "FILE:///a", "data:,a", "a/b:c", "a#b:c"}) {
    CHECK_FALSE(isNetworkUrl(url));
  }
}

}  // namespace orrery::test
