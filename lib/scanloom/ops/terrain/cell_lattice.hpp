#pragma once

#include <array>
#include <cstdint>

#include "scanloom/base/random.hpp"
#include "scanloom/model/projection.hpp"

namespace scanloom {

/// A level's cells as they touch on the ground, whatever the projection. Sides and corners are numbered as
/// the bits of Neighbours are: from the west, and from the north-west, clockwise.
class CellLattice {
 public:
  explicit CellLattice(ProjectionKind kind);

  [[nodiscard]] Point across_side(Point cell, int side) const { return cell + steps_[cell.y & 1][2 * side]; }
  [[nodiscard]] Point across_corner(Point cell, int corner) const {
    return cell + steps_[cell.y & 1][2 * corner + 1];
  }
  /// How many steps east and south lead from one cell to the other.
  [[nodiscard]] Point steps_between(Point from, Point to) const;

 private:
  /// With cells of 2 x 2, so that its pixels count half cells.
  Projection projection_;
  /// For even and odd rows.
  std::array<std::array<Point, 8>, 2> steps_{};
};

/// Numbers that depend on the seed and the cell alone, so that changing one part of a level leaves the rest
/// be.
inline Random cell_random(uint64_t seed, Point cell) {
  const uint64_t position = uint64_t{static_cast<uint32_t>(cell.y)} << 32 | static_cast<uint32_t>(cell.x);
  return Random(Random(Random(seed).next() ^ position).next());
}

}  // namespace scanloom
