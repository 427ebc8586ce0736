#include "scanloom/model/projection.hpp"

#include <array>
#include <cstdlib>

namespace scanloom {
namespace {

using StepTable = std::array<Point, 8>;

constexpr StepTable square_steps{{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
constexpr StepTable diamond_steps{{{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}};
constexpr StepTable slide_steps{{{1, -2}, {1, -1}, {1, 0}, {0, 1}, {-1, 2}, {-1, 1}, {-1, 0}, {0, -1}}};

/// Half of `count` times `length`, rounded down.
int half_lengths(int count, int length) {
  return static_cast<int>(floor_div(int64_t{count} * length, int64_t{2}));
}

/// With u = (x + 1/2 - w/2) / w and v = (y + 1) / h, the cell is (floor(v + u), floor(v - u)).
Point pick_diamond(Point pixel, Size tile) {
  const int64_t u = (2 * int64_t{pixel.x} + 1 - tile.w) * tile.h;
  const int64_t v = 2 * (int64_t{pixel.y} + 1) * tile.w;
  const int64_t unit = 2 * tile.area();
  return {static_cast<int>(floor_div(v + u, unit)), static_cast<int>(floor_div(v - u, unit))};
}

/// A staggered or hexagonal map as rows: one with staggered columns is worked on transposed.
class StaggeredRows {
 public:
  explicit StaggeredRows(const Projection& projection) : stagger_(projection.stagger) {
    const Point box = turned({projection.box().w, projection.box().h});
    const int side = projection.kind == ProjectionKind::hexagonal ? stagger_.side : 0;
    width_ = box.x;
    slope_ = (box.y - side) / 2;
    pitch_ = slope_ + side;
  }

  [[nodiscard]] Point plot(Point cell) const {
    const Point at = turned(cell);
    return turned({at.x * width_ + shift(at.y) * (width_ / 2), at.y * pitch_});
  }

  [[nodiscard]] Point pick(Point pixel) const {
    const Point at = turned(pixel);
    int row = floor_div(at.y, pitch_);
    const int64_t depth = at.y - row * pitch_ + 1;
    const int64_t off_centre = std::abs(2 * floor_mod(along(at.x, row), width_) + 1 - width_);
    if (depth * width_ < off_centre * slope_) --row;
    return turned({floor_div(along(at.x, row), width_), row});
  }

  [[nodiscard]] Point step(Point cell, Point way) const {
    const Point at = turned(cell);
    const Point by = turned(way);
    if (by.x == 0 || by.y == 0) return turned({at.x + by.x, at.y + 2 * by.y});
    return turned({at.x + shift(at.y) - (by.x < 0 ? 1 : 0), at.y + by.y});
  }

 private:
  [[nodiscard]] Point turned(Point p) const { return stagger_.columns ? Point{p.y, p.x} : p; }
  [[nodiscard]] int shift(int row) const { return (row & 1) ^ (stagger_.even ? 1 : 0); }
  [[nodiscard]] int along(int x, int row) const { return x - shift(row) * (width_ / 2); }

  Stagger stagger_;
  int width_;
  /// The height of a cell's pointed top.
  int slope_;
  /// From one row to the next.
  int pitch_;
};

}  // namespace

Size Projection::box() const {
  if (!is_staggered()) return tile;
  const int side = kind == ProjectionKind::hexagonal ? stagger.side : 0;
  const auto with_equal_slopes = [](int length, int straight) { return length - (length - straight) % 2; };
  return {with_equal_slopes(tile.w, stagger.columns ? side : 0),
          with_equal_slopes(tile.h, stagger.columns ? 0 : side)};
}

Point Projection::cell_to_pixel(Point cell) const {
  switch (kind) {
    case ProjectionKind::square:
      return {cell.x * tile.w, cell.y * tile.h};
    case ProjectionKind::diamond:
      return {half_lengths(cell.x - cell.y, tile.w), half_lengths(cell.x + cell.y, tile.h)};
    case ProjectionKind::slide:
      return {half_lengths(2 * cell.x + cell.y, tile.w), half_lengths(cell.y, tile.h)};
    default:
      return StaggeredRows(*this).plot(cell);
  }
}

Point Projection::pixel_to_cell(Point pixel) const {
  if (kind == ProjectionKind::square) return {floor_div(pixel.x, tile.w), floor_div(pixel.y, tile.h)};
  if (is_staggered()) return StaggeredRows(*this).pick(pixel);
  const Point diamond = pick_diamond(pixel, tile);
  return kind == ProjectionKind::diamond ? diamond : Point{-diamond.y, diamond.x + diamond.y};
}

Point Projection::step(Point cell, Direction direction) const {
  const auto index = static_cast<size_t>(direction);
  if (is_staggered()) return StaggeredRows(*this).step(cell, square_steps.at(index));
  if (kind == ProjectionKind::square) return cell + square_steps.at(index);
  return cell + (kind == ProjectionKind::diamond ? diamond_steps : slide_steps).at(index);
}

}  // namespace scanloom
