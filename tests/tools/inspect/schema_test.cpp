#include <fmt/format.h>

#include "orrery/inspect.hpp"
#include "support/scenes.hpp"

namespace orrery::test {

TEST_CASE("xmllint accepts the example scenes, and rejects misspellings and invalid values") {
  const TemporaryDirectory directory;
  const std::string validate = "xmllint --noout --schema " +
                               directory.write("orrery.xsd", generateXmlSchema()).string() + " ";
  const CommandResult examples = runShell(validate + "scenes/*.x3d");
  CAPTURE(examples.err);
  CHECK(examples.status == 0);

  constexpr int validationErrorStatus = 3;
  for (const std::string nodes :
       {"<Transform rotaton='0 1 0 1'/>", "<Transfrom/>", "<Transform scale='1 2'/>",
        "<KeplerTranslation perod='1'/>", "<ROUTE fromNode='A'/>"}) {
    CAPTURE(nodes);
    CHECK(runShell(validate +
                   directory.write("scene.x3d", fmt::format("<X3D><Scene>{}</Scene></X3D>", nodes))
                       .string())
              .status == validationErrorStatus);
  }
}

}  // namespace orrery::test
