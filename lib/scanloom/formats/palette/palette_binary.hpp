#pragma once

// The binary palette files. palette_file.hpp chooses among them.

#include "scanloom/base/bytes.hpp"
#include "scanloom/model/palette.hpp"

namespace scanloom {

constexpr size_t raw_palette_bytes = 768;
constexpr size_t counted_act_bytes = 772;

bool has_raw_palette_size(ByteView bytes);

/// A bright raw palette has no control bytes either, but it is hardly ever UTF-8.
bool is_plain_text(ByteView bytes);

/// The values are 8-bit when any is over 63, and else have `pal_bits`.
Palette decode_vga_palette(ByteView bytes, int pal_bits);
/// Pads the palette with black.
Bytes encode_vga_palette(const Palette& palette, int pal_bits);

Palette decode_act_palette(ByteView bytes);
Bytes encode_act_palette(const Palette& palette);

bool is_riff_palette(ByteView bytes);
Palette decode_riff_palette(ByteView bytes);
Bytes encode_riff_palette(const Palette& palette);

}  // namespace scanloom
