#include "support/motions.hpp"

namespace orrery::test {

TEST_CASE("bad usage is exit status 2, with a message that names it") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "Commands:"},
      {"rnu", "'rnu'"},
      {"scenes/door.x3d", "orrery run scenes/door.x3d"},
      {"run", "SCENE"},
      {"run missing.x3d", "missing.x3d: error:"},
      {"run scenes/door.x3d --frmes 3", "--frmes"},
      {"run scenes/door.x3d --frames 2.5", "--frames"},
      {"run scenes/door.x3d --duration nan", "--duration"},
      {"run scenes/door.x3d --duration 1,5", "1,5"},
      {"run scenes/door.x3d --at 1 --frames 2", "--frames"},
      {"run scenes/door.x3d --format xml", "xml"},
      {"run scenes/door.x3d --threads 0", "--threads"},
      {"run scenes/door.x3d --digits 0", "--digits"},
      {"run scenes/door.x3d -o ''", "error:"},
      {"run scenes/door.x3d --url-map x", "--url-map"},
      {"run scenes/door.x3d --nodes Dor", "Dor"},
  }));
  const CommandResult result = runShell("orrery " + arguments);
  CAPTURE(arguments);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, ContainsSubstring(message));
}

TEST_CASE("every command's help shows an example") {
  const CommandResult result = runShell(R"(
    for command in $(orrery --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
      orrery $command --help | grep -q "^  .*orrery $command " && echo $command || exit 1
    done)");
  CHECK(result.status == 0);
  CHECK(result.out.starts_with("run\ndiff\n"));
  CHECK(runShell("orrery --version").out == fmt::format("orrery {}\n", version()));
}

TEST_CASE("a start after the last frame gives only a header, and says why") {
  const CommandResult result = runShell("orrery run scenes/door.x3d --start 5 --frames 10");
  CHECK(result.status == 0);
  CHECK(result.out == "frame,time,node,x,y,z,xx,xy,xz,yx,yy,yz,zx,zy,zz\n");
  CHECK_THAT(result.err, ContainsSubstring("warning:"));
}

TEST_CASE("a list option takes one word, so the scene may follow it") {
  CHECK(
      runShell(
          "orrery run --nodes Sun,Moon --at 1 --at 0.5 - <scenes/solar_system.x3d | cut -d, -f1-3")
          .out == "frame,time,node\n30,0.5,Sun\n30,0.5,Moon\n60,1,Sun\n60,1,Moon\n");
}

TEST_CASE("the format follows --format, then the extension, then the terminal") {
  const TemporaryDirectory directory;
  writeScene(directory, "a.x3d", "<Transform/>");
  CHECK(runShellIn(directory, "orrery run a.x3d -o b.JSONL; head -c 9 b.JSONL").out ==
        "{\"frame\":");
  CHECK(runShellIn(directory, "orrery run a.x3d -o b.npy --format csv; head -1 b.npy").out ==
        csvHeader);
  CHECK_THAT(runShellIn(directory, "script -qec 'orrery run a.x3d' /dev/null").out,
             ContainsSubstring("rotation (axis"));
  CHECK(runShellIn(directory, "script -qec 'orrery run a.x3d --format npy' /dev/null").status == 2);
}

}  // namespace orrery::test
