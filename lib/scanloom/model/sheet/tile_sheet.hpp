#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

struct SheetTile {
  /// Where it lies in the sheet's picture.
  Rect area;
  /// From the top-left of `area`; it may lie outside.
  Point anchor = {};

  bool operator==(const SheetTile&) const = default;
};

/// Our own tileset: tiles of any size in one picture, each with its own anchor.
struct TileSheet {
  /// The picture, as the tileset's file refers to it.
  std::string image;
  /// Pixels of exactly this colour are transparent.
  std::optional<Rgba> transparent = {};
  std::vector<SheetTile> tiles = {};

  bool operator==(const TileSheet&) const = default;
};

}  // namespace scanloom
