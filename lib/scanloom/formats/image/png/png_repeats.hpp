#pragma once

#include "scanloom/formats/deflate_stream.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Whether deflate_png_repeats takes such a picture: 8-bit RGB or RGBA, and wide enough to gain by it.
bool suits_png_repeats(const ImageLayout& layout);

/// Deflates the rows of `area` unfiltered, as deflate_piece would, but looks only for repeats of whole
/// pixels, and for long ones first. Tiles and sprites give those, so a map takes less time and fewer bytes.
DeflatedPiece deflate_png_repeats(const Image& image, Rect area, bool last);

}  // namespace scanloom
