#pragma once

// Plotting, mouse mapping and walking on tile maps, after Ernest Pazera's "Isometric Game Programming with
// DirectX 7.0". Cells and pixels may be negative.

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// `diamond` is Tiled's isometric. `staggered` is `hexagonal` with no side length.
enum class ProjectionKind { square, diamond, staggered, slide, hexagonal };

/// On the screen, clockwise from the top.
enum class Direction { n, ne, e, se, s, sw, w, nw };

constexpr Direction opposite(Direction direction) {
  return static_cast<Direction>((static_cast<int>(direction) + 4) % 8);
}

/// Which lines of a staggered or hexagonal map are moved by half a cell.
struct Stagger {
  /// Columns move down (Tiled's axis x), instead of rows moving right.
  bool columns = false;
  /// The even lines move, instead of the odd ones.
  bool even = false;
  /// The length of a hexagon's two straight sides.
  int side = 0;

  bool operator==(const Stagger&) const = default;
};

/// Where the cells of a map lie. The box of cell (0,0) is at pixel (0,0), unless its line is staggered.
struct Projection {
  ProjectionKind kind = ProjectionKind::square;
  /// At least 1 x 1, and 2 x 2 unless the map is square.
  Size tile = {1, 1};
  Stagger stagger = {};

  bool operator==(const Projection&) const = default;
  [[nodiscard]] bool is_staggered() const {
    return kind == ProjectionKind::staggered || kind == ProjectionKind::hexagonal;
  }
  /// The size of a cell's box: `tile`, less the pixel that would make the two slopes of a staggered or
  /// hexagonal cell unequal, as in Tiled.
  [[nodiscard]] Size box() const;

  /// The top-left of the cell's box.
  [[nodiscard]] Point cell_to_pixel(Point cell) const;
  /// The one cell whose shape holds the pixel.
  [[nodiscard]] Point pixel_to_cell(Point pixel) const;
  /// The nearest cell in that direction on the screen.
  [[nodiscard]] Point step(Point cell, Direction direction) const;
};

}  // namespace scanloom
