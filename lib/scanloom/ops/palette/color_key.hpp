#pragma once

#include <optional>
#include <variant>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

/// What a new palette shows in its transparent slot: the key when that is a colour, and else black.
inline Rgba key_color(const std::optional<ColorKey>& key) {
  return key && std::holds_alternative<Rgba>(*key) ? std::get<Rgba>(*key) : Rgba{};
}

/// The picture with alpha 0 wherever it has the index, or exactly the colour, which those pixels keep. An
/// indexed picture keeps its indices; any other becomes RGBA at its own depth.
Image with_color_key(Image image, const ColorKey& given);

/// The same as `--transparent` means it.
/// An index takes the place of the picture's own transparent one, and is an Error unless the palette has it.
/// A colour adds to what is transparent, with a warning when an indexed picture has no such entry, or a
/// corner of another is nearly that colour.
Image with_transparent_key(Image image, const ColorKey& key, Diagnostics& warnings);

/// Swaps an indexed picture's first transparent index with 0, in pixels and palette. The pixels of any
/// further transparent entries become 0 too.
Image with_transparent_at_zero(Image image);

}  // namespace scanloom
