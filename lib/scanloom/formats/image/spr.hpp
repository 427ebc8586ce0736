#pragma once

// SPR, one frame of a sprite: the width and the height, a byte each and from 1, then width x height palette
// indices by rows. Index 0 is transparent. The palette is a file of its own.

#include "scanloom/model/image.hpp"

namespace scanloom {

/// Whether the file is exactly as long as its first two bytes say.
bool is_spr(ByteView file);
/// Throws, saying what is wrong, unless is_spr.
void check_spr(ByteView file);
/// The picture takes `palette`, with entry 0 transparent and every other one opaque.
Image decode_spr(ByteView file, Palette palette);
/// Throws when a frame of this size is larger than an SPR can be.
void check_spr_size(Size size);
/// The indices of an indexed picture, as they are.
Bytes encode_spr(const Image& image);

}  // namespace scanloom
