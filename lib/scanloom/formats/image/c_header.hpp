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

/// `NAME_colors`, `NAME_transparent` and `NAME_palette` as above, and `NAME_vga[768]`: R, G, B at 6 bits,
/// padded with black.
std::string encode_c_palette_header(const Palette& palette, std::string_view name);

/// `NAME_rows`, and `NAME_table[NAME_rows * 256]`.
std::string encode_c_table_header(ByteView table, std::string_view name);

/// What a header's names start with. Bytes outside ASCII are spelled in hex, so that names in any script stay
/// apart. Leading and doubled underscores are reserved, so there are none.
std::string c_identifier(std::string_view name);

}  // namespace scanloom
