#pragma once

#include <array>
#include <cstdint>

#include "scanloom/ops/terrain/tile_masks.hpp"
#include "scanloom/ops/terrain/tile_shape.hpp"

namespace scanloom {

/// What the contours of one sheet share, which is what makes them meet. Lengths are in ground units.
struct ContourStyle {
  /// How far from its vertex a fringe crosses into the next cell, tufts aside.
  int depth = 0;
  /// No fringe is shallower than `least` or as deep as `most`.
  int least = 0;
  int most = ground_unit;
  /// How far a fringe swings beyond `depth`, and short of it.
  int headland = 0;
  int bay = 0;
  /// The radius that fills in the angle between two fringes.
  int fillet = 0;
  /// How much of a corner's quarter circle is shaved off, to straighten diagonal coasts.
  int chamfer = 0;
  /// Fringes swing to both sides of `depth` alike, instead of mostly outwards.
  bool balanced = false;
  /// Opposite fringes swing together, as a river's banks do.
  bool meander = false;
  /// The height of the small round bumps along every contour, and how many fit in a cell's side.
  int tuft = 0;
  int tufts = 1;
  /// The width over which coverage fades; 0 for a hard edge.
  int blur = 0;
  uint64_t seed = 0;
};

/// The outline of a terrain within one tile.
class Contour {
 public:
  /// The terrain spills in from `fringes`; or, when `receding`, fills the tile and draws back from them.
  /// `variant` changes the outline everywhere but on the tile's border.
  Contour(const ContourStyle& style, Neighbours fringes, bool receding, int variant);

  /// From 0 outside the terrain to 255 inside it.
  [[nodiscard]] uint8_t coverage(Point ground) const;

  /// How far a fringe strays from its depth along one side: the control points of a Bezier curve from 0 to 0.
  using Swing = std::array<int, 7>;

 private:
  [[nodiscard]] int inside_edges(Point ground) const;
  [[nodiscard]] int inside_corners(Point ground) const;
  [[nodiscard]] int distance_to_neighbours(Point ground) const;

  ContourStyle style_;
  Neighbours fringes_;
  bool receding_;
  std::array<Swing, 4> swings_{};
  std::array<int, 4> corner_bulges_{};
};

}  // namespace scanloom
