#include "orrery/output_file.hpp"

#include "support/motions.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

/// A scene, and a file "out.csv" that a failure must not change.
struct ExistingOutput {
  TemporaryDirectory directory;
  fs::path scene = writeScene(directory, "arm.x3d", makeArmXml());
  fs::path out = directory.write("out.csv", "old");

  void checkUnchanged() const {
    CHECK(directory.read("out.csv") == "old");
    CHECK(std::distance(fs::directory_iterator(directory.path()), {}) == 2);
  }
};

void replaceFile(const fs::path& path, std::string_view text) {
  OutputFile output(path);
  output.write(text);
  output.commit();
}

}  // namespace

TEST_CASE_METHOD(ExistingOutput, "a file is replaced only on commit") {
  {
    OutputFile output(out);
    output.write(std::string(1U << 20U, 'x'));
    CHECK(directory.read("out.csv") == "old");
  }
  checkUnchanged();
  replaceFile(out, "new");
  CHECK(directory.read("out.csv") == "new");
  CHECK(std::distance(fs::directory_iterator(directory.path()), {}) == 2);
}

TEST_CASE_METHOD(ExistingOutput, "a replaced file keeps its permissions and the links to it") {
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(out, mode);
  fs::create_symlink("out.csv", directory.path() / "link");
  fs::create_symlink("absent.csv", directory.path() / "dangling");
  replaceFile(directory.path() / "link", "new");
  replaceFile(directory.path() / "dangling", "created");
  CHECK(directory.read("out.csv") == "new");
  CHECK(directory.read("absent.csv") == "created");
  CHECK(fs::status(out).permissions() == mode);
}

TEST_CASE_METHOD(ExistingOutput, "a pipe and an open descriptor are written in place") {
  CHECK(runShellIn(directory,
                   "mkfifo p; orrery run arm.x3d --at 0 -o p & wc -l <p; test -p p && echo pipe")
            .out == "5\npipe\n");
  runShellIn(directory, "orrery run arm.x3d --at 0 -o /dev/stdout >>out.csv");
  CHECK(directory.read("out.csv").starts_with("oldframe,"));
}

TEST_CASE_METHOD(ExistingOutput, "a name that ends in .gz is compressed") {
  CHECK(runShellIn(directory,
                   "orrery run arm.x3d -o a.jsonl.gz && "
                   "cmp <(zcat a.jsonl.gz) <(orrery run arm.x3d --format jsonl)")
            .status == 0);
}

TEST_CASE_METHOD(ExistingOutput, "a dump never overwrites an input") {
  const std::string before = directory.read("arm.x3d");
  directory.write("in.events", "0 ArmClock.loop true\n");
  writeScene(directory, "outer.x3d", "<Inline url='\"arm.x3d\"'/>");
  const CommandResult result = runShellIn(
      directory, GENERATE("orrery run arm.x3d -o ./arm.x3d", "orrery run arm.x3d >>arm.x3d",
                          "orrery run - -o arm.x3d <arm.x3d", "orrery run outer.x3d -o arm.x3d",
                          "ln arm.x3d hard; orrery run arm.x3d -o hard",
                          "ln -s arm.x3d a.npy.json; orrery run arm.x3d -o a.npy",
                          "orrery run arm.x3d --events in.events -o in.events",
                          "orrery diff arm.x3d arm.x3d -o arm.x3d"));
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("[output-is-input]"));
  CHECK(directory.read("arm.x3d") == before);
}

TEST_CASE_METHOD(ExistingOutput, "a failed write is exit status 2, and loses nothing") {
  const CommandResult result = runShellIn(
      directory, GENERATE("ulimit -f 8; orrery run arm.x3d -o out.csv",
                          "orrery run arm.x3d >/dev/full", "orrery run arm.x3d -o missing/out.csv",
                          "orrery run arm.x3d -o .", "orrery --version >&-"));
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("cannot-write"));
  checkUnchanged();
}

TEST_CASE_METHOD(ExistingOutput, "an interrupted run leaves the old file, and no other") {
  const CommandResult result = runShellIn(
      directory, fmt::format("timeout --preserve-status -s {} 0.15 "
                             "orrery run arm.x3d --frames 100000000 --threads 1 -o out.csv",
                             GENERATE("INT", "TERM", "KILL")));
  CHECK(result.status > 128);
  checkUnchanged();
}

TEST_CASE_METHOD(ExistingOutput, "a closed pipe ends a run quietly") {
  const CommandResult result =
      runShellIn(directory, "set -o pipefail; orrery run arm.x3d --frames 100000000 | head -1");
  CHECK(result.status == 0);
  CHECK(result.out == csvHeader);
  CHECK(result.err.empty());
}

}  // namespace orrery::test
