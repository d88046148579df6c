// orrery schema: an XML Schema for editors and validators.
#include "common.hpp"
#include "orrery/inspect.hpp"

namespace orrery::cli {

Invocation makeSchemaCommand() {
  const auto output = std::make_shared<std::string>();
  return {{makeOutputOption(*output, "Write to FILE")},
          "  orrery schema -o orrery.xsd\n  xmllint --noout --schema orrery.xsd scene.x3d\n",
          [output] {
            requireExtension(*output, {".xsd", ".xml"}, "schema");
            print(generateXmlSchema(), *output);
            return success;
          }};
}

}  // namespace orrery::cli
