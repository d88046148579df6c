#include "script/host/binding.hpp"

namespace orrery::script {

std::string_view getBindingSource() {
  static constexpr unsigned char code[] = {
#embed "binding/types.js"
      ,
#embed "binding/vectors.js"
      ,
#embed "binding/matrices.js"
      ,
#embed "binding/lists.js"
      ,
#embed "binding/fields.js"
      ,
#embed "binding/scenes.js"
      ,
#embed "binding/globals.js"
  };
  return {reinterpret_cast<const char*>(code), sizeof code};
}

}  // namespace orrery::script
