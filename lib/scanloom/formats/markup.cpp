#include "scanloom/formats/markup.hpp"

#include "scanloom/base/text.hpp"

namespace scanloom {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view replacement = "\uFFFD";
  std::string escaped;
  for (const char c : valid_utf8(text)) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'' || c == '\n' || c == '\t') {
      escaped += "&#" + std::to_string(int{c}) + ';';
    } else if (static_cast<uint8_t>(c) < ' ') {
      escaped += replacement;
    } else {
      escaped += c;
      // U+FFFE and U+FFFF differ from the replacement in their last byte alone.
      if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF"))
        escaped.back() = replacement.back();
    }
  }
  return escaped;
}

}  // namespace scanloom
