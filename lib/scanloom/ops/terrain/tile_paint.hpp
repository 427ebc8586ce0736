#pragma once

#include <optional>

#include "scanloom/model/image.hpp"
#include "scanloom/ops/terrain/fringe.hpp"

namespace scanloom {

/// What is drawn along a contour.
struct EdgeStyle {
  EdgeKind edge = EdgeKind::hard;
  /// Laid over the terrain's outermost pixels.
  std::optional<Rgba> outline = {};
  /// Cast down and to the right, on the ground beside the terrain.
  std::optional<Rgba> shadow = {};
  /// The side, counted from the west, away from which the tile dissolves, as a river does at its mouth.
  std::optional<int> dissolves_from = {};
};

/// A tile that shows nothing, in the texture's kind of pixels.
Image blank_tiles(const Image& texture, Size size);

/// The texture where it is covered. The texture is 8-bit RGBA, or indexed with a transparent entry; the tile
/// is of the same kind. In an indexed tile, the outline and shadow take the nearest entries, and whatever
/// would be translucent is dithered.
Image paint_tile(const Image& texture, TileShape shape, const Coverage& coverage, const EdgeStyle& style);

}  // namespace scanloom
