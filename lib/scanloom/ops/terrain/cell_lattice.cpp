#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {

CellLattice::CellLattice(ProjectionKind kind) : projection_{kind, {2, 2}} {
  const Direction west = kind == ProjectionKind::square ? Direction::w : Direction::nw;
  for (int row = 0; row < 2; ++row) {
    for (int turn = 0; turn < 8; ++turn) {
      const auto direction = static_cast<Direction>((static_cast<int>(west) + turn) % 8);
      steps_[row][turn] = projection_.step({0, row}, direction) - Point{0, row};
    }
  }
}

Point CellLattice::steps_between(Point from, Point to) const {
  if (projection_.kind == ProjectionKind::square) return to - from;
  const Point halves = projection_.cell_to_pixel(to) - projection_.cell_to_pixel(from);
  return {(halves.y + halves.x) / 2, (halves.y - halves.x) / 2};
}

}  // namespace scanloom
