#pragma once

// The text palette files. palette_file.hpp chooses among them.

#include <string>
#include <string_view>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/palette.hpp"

namespace scanloom {

Palette decode_jasc_palette(ByteView bytes);
std::string encode_jasc_palette(const Palette& palette);

Palette decode_gpl_palette(ByteView bytes);
std::string encode_gpl_palette(const Palette& palette, std::string_view name, Diagnostics& warnings);

Palette decode_hex_palette(ByteView bytes);
std::string encode_hex_palette(const Palette& palette);

Palette decode_paintnet_palette(ByteView bytes);
std::string encode_paintnet_palette(const Palette& palette, Diagnostics& warnings);

Palette decode_json_palette(ByteView bytes);
std::string encode_json_palette(const Palette& palette);

}  // namespace scanloom
