#pragma once

// Palettes as pictures, and back.

#include <optional>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// An indexed picture with exactly these entries, as squares of `side` in rows of `columns`. The cells past
/// the end are transparent if an entry is, and else repeat the last.
Image palette_swatch(const Palette& palette, int columns = 16, int side = 16);

/// A truecolour picture's colours, each once. More than a palette holds is an Error.
Palette colors_in_reading_order(const Image& image);

/// The colour of each of the largest squares that a picture is made of, by rows. More than a palette holds is
/// an Error.
Palette entries_of_swatches(const Image& image);

/// The colours of a truecolour row of squares that are opaque and all different, as palette sites offer.
std::optional<Palette> entries_of_strip(const Image& image);

}  // namespace scanloom
