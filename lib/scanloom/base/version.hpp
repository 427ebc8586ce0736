#pragma once

#include <string_view>

namespace scanloom {

/// Such as "1.0.0".
std::string_view version();

}  // namespace scanloom
