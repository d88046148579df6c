#include "formats/html/style_sheet.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "formats/html/page_tokens.hpp"

namespace orrery {
namespace {

/// The text after the last comment in `text`, without surrounding whitespace.
std::string_view skipComments(std::string_view text) {
  const std::size_t end = text.rfind("*/");
  return trimWhitespace(end == std::string_view::npos ? text : text.substr(end + 2));
}

bool movesElement(std::string_view declaration) {
  std::string_view property = skipComments(declaration.substr(0, declaration.find(':')));
  // A vendor prefix, such as "-webkit-".
  if (property.starts_with('-')) property.remove_prefix(property.find('-', 1) + 1);
  return isListed(property, "transform animation animation-name") &&
         !trimWhitespace(declaration.substr(declaration.find(':') + 1)).starts_with("none");
}

}  // namespace

std::vector<std::string_view> findTransformedSelectors(std::string_view css) {
  std::vector<std::string_view> selectors;
  // An innermost block is the last '{' before a '}'.
  for (const std::string_view piece : split(css, "}")) {
    const std::size_t brace = piece.rfind('{');
    if (brace == std::string_view::npos ||
        std::ranges::none_of(split(piece.substr(brace + 1), ";"), movesElement)) {
      continue;
    }
    const std::string_view prelude = piece.substr(0, brace);
    for (const std::string_view selector :
         split(skipComments(prelude.substr(prelude.find_last_of("{;") + 1)), ",")) {
      const std::vector<std::string_view> compounds = split(selector, " \t\r\n>+~");
      if (compounds.empty() || selector.contains(':')) continue;
      const std::size_t start = compounds.back().find_last_of("#.");
      selectors.push_back(compounds.back().substr(start == std::string_view::npos ? 0 : start));
    }
  }
  return selectors;
}

}  // namespace orrery
