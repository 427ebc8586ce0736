#pragma once

#include <cstdint>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/ops/terrain/tile_masks.hpp"
#include "scanloom/ops/terrain/tile_shape.hpp"

namespace scanloom {

enum class EdgeKind { hard, dither, soft };

/// What a user chooses about generated fringes. Shares of a tile are in thousandths.
struct FringeSettings {
  EdgeKind edge = EdgeKind::hard;
  /// How far a terrain spills over, or in a blob sheet draws back, on average.
  int depth = 250;
  /// Of a road or river.
  int width = 500;
  /// 0 is a ruled line, and 1000 takes all the room there is.
  int roughness = 500;
  uint64_t seed = 0;
};

/// How much of each pixel a terrain covers, from 0 to 255, in a tile and in a margin around it, which
/// outlines and shadows look into.
class Coverage {
 public:
  /// `cover` gives the value for a pixel of the tile or its margin.
  template <typename Cover>
  Coverage(Size tile, Cover cover)
      : margin_(std::max(1, (tile.h + 4) / 14)), values_({tile.w + 2 * margin_, tile.h + 2 * margin_}) {
    for (int y = 0; y < values_.height(); ++y) {
      for (int x = 0; x < values_.width(); ++x) values_[{x, y}] = cover(Point{x - margin_, y - margin_});
    }
  }

  /// Also how far down a shadow falls.
  [[nodiscard]] int margin() const { return margin_; }

  uint8_t operator[](Point pixel) const { return values_[pixel + Point{margin_, margin_}]; }

 private:
  int margin_;
  Grid<uint8_t> values_;
};

/// The generated coverage of the tile that slot_neighbours gives `around` for.
Coverage generated_coverage(TileShape shape, SheetLayout layout, Neighbours around,
                            const FringeSettings& settings, int variant);

/// A hand-drawn sheet of masks: white and opaque covers, black or clear does not.
class MaskSheet {
 public:
  /// Throws unless the picture is the layout's grid of tiles, or of textures, once or several times
  /// downwards.
  MaskSheet(const Image& picture, TileShape shape, SheetLayout layout);

  [[nodiscard]] int variants() const { return values_.height() / (grid_.h * cell_.h); }
  /// Variants past the sheet's last start again at its first.
  [[nodiscard]] Coverage coverage(int slot, int variant) const;

 private:
  TileShape shape_;
  Size grid_;
  Size cell_;
  Grid<uint8_t> values_;
};

}  // namespace scanloom
