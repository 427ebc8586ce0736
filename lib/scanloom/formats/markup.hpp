#pragma once

#include <string>
#include <string_view>

namespace scanloom {

/// Any bytes as text that is safe in an element or a quoted attribute of HTML or XML. What XML cannot hold,
/// such as control characters and bad UTF-8, becomes U+FFFD.
std::string escape_markup(std::string_view text);

}  // namespace scanloom
