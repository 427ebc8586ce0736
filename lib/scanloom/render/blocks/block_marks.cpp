#include "scanloom/render/blocks/block_marks.hpp"

#include <algorithm>

#include "scanloom/model/heightmap/heightmap.hpp"

namespace scanloom {
namespace {

constexpr Rgba start_mark_color{255, 48, 64};
constexpr Rgba cube_mark_color{255, 214, 40};

/// A box of `side` x `side` x `height` around a cell's centre, `lift` above the highest block under it.
Box3 box_over_cell(const BlockField& field, Point cell, double side, double lift, double height) {
  const int reach = static_cast<int>(side / 2 + 0.499);
  double floor = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) floor = std::max(floor, field.top(cell + Point{x, y}));
  }
  const Vector3 least{cell.x + (1 - side) / 2, cell.y + (1 - side) / 2, floor + lift};
  return {least, least + Vector3{side, side, height}};
}

}  // namespace

BlockMark start_mark(const BlockField& field, double side) {
  const Point cell = start_cell(field.size());
  return {box_over_cell(field, cell, side, 0, 3 * side), start_mark_color, cell, true};
}

std::vector<BlockMark> cube_marks(const BlockField& field, const std::vector<Point>& cubes, double side) {
  std::vector<BlockMark> marks;
  marks.reserve(cubes.size());
  for (const Point cell : cubes)
    marks.push_back({box_over_cell(field, cell, side, side / 2, side), cube_mark_color, cell});
  return marks;
}

double overview_mark_side(Size map) {
  return std::max(0.6, std::max(map.w, map.h) / 64.0);
}

bool on_mark_rim(const BlockMark& mark, Vector3 point) {
  const double rim = (mark.box.most.x - mark.box.least.x) / 12;
  int near_faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (point[axis] < mark.box.least[axis] + rim || point[axis] > mark.box.most[axis] - rim) ++near_faces;
  }
  return near_faces >= 2;
}

}  // namespace scanloom
