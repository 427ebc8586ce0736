#pragma once

// A picture as a header that compiles as C89 and as C++. For `hero`:
//   enum { hero_width, hero_height, hero_channels };   and hero_colors, hero_transparent (or -1) when indexed
//   hero_palette[hero_colors][4]                       R, G, B, A, when indexed
//   hero_pixels[]                                      by rows: an index, or the bytes R, G, B, A

#include <string>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// `name` may be any text; the identifiers are made from it.
std::string encode_c_header(const Image& image, std::string_view name);

/// What a header's names start with. Bytes outside ASCII are spelled in hex, so that names in any script stay
/// apart. Leading and doubled underscores are reserved, so there are none.
std::string c_identifier(std::string_view name);

}  // namespace scanloom
