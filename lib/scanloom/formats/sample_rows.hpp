#pragma once

// Colours as 8-bit samples in the order that a file wants. `order` has a letter for each byte of a pixel:
// r, g, b, a, or 0 for a byte that is unused.

#include "scanloom/model/image.hpp"

namespace scanloom {

/// A row of any kind of picture. The order "i" gives the indices of an indexed one.
Bytes row_samples(const Image& image, int y, std::string_view order);
/// `count` entries, black past the palette's end.
Bytes palette_samples(const Palette& palette, int count, std::string_view order);

}  // namespace scanloom
