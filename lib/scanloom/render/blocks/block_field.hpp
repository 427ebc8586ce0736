#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/color.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/vector3.hpp"

namespace scanloom {

struct Ray {
  Vector3 origin;
  Vector3 direction;

  [[nodiscard]] Vector3 at(double distance) const { return origin + direction * distance; }
};

/// A box with its edges along the axes.
struct Box3 {
  Vector3 least;
  Vector3 most;
};

/// Where a ray meets a face.
struct RayHit {
  /// In lengths of the ray's direction.
  double distance = 0;
  /// 0 or 1 for a side across x or y, and 2 for a top.
  int axis = 2;
};

struct BlockHit : RayHit {
  Point cell;
};

/// Where a ray enters a box; at distance 0 when it starts inside.
std::optional<RayHit> enter_box(const Ray& ray, const Box3& box);

/// A heightmap's blocks, standing on z = 0, ready to be hit by rays.
class BlockField {
 public:
  BlockField(Grid<Rgba> colors, double height_scale);

  [[nodiscard]] Size size() const { return colors_.size(); }
  [[nodiscard]] Rgba color(Point cell) const { return colors_[cell].with_alpha(255); }
  /// The z of a block's top; 0 outside the heightmap.
  [[nodiscard]] double top(Point cell) const {
    return colors_.contains(cell) ? peaks_[0][cell] * height_scale_ : 0;
  }
  [[nodiscard]] double highest_top() const { return peaks_.back()[{0, 0}] * height_scale_; }

  /// The first block that the ray meets, in about log(side) steps.
  [[nodiscard]] std::optional<BlockHit> cast(const Ray& ray) const;

 private:
  Grid<Rgba> colors_;
  double height_scale_;
  /// Level n holds the greatest height in each square of 2^n blocks a side. The last has one cell.
  std::vector<Grid<uint8_t>> peaks_;
};

}  // namespace scanloom
