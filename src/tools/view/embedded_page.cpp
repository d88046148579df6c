#include "tools/view/embedded_page.hpp"

namespace orrery {

std::string_view getPlayerPage() {
  static constexpr unsigned char page[] = {
#embed "player.html"
  };
  return {reinterpret_cast<const char*>(page), sizeof page};
}

}  // namespace orrery
