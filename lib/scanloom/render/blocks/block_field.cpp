// Rays step through a pyramid of maximum heights (Tevs, Ihrke and Seidel, "Maximum Mipmaps for Fast,
// Accurate, and Scalable Dynamic Height Field Rendering"). The cell is kept in integers, so rounding can
// never stall a ray.

#include "scanloom/render/blocks/block_field.hpp"

#include <algorithm>
#include <limits>

#include "scanloom/model/heightmap/heightmap.hpp"

namespace scanloom {
namespace {

constexpr double ray_never = std::numeric_limits<double>::infinity();

Grid<uint8_t> halve_peaks(const Grid<uint8_t>& fine) {
  Grid<uint8_t> coarse({(fine.width() + 1) / 2, (fine.height() + 1) / 2});
  for (int y = 0; y < fine.height(); ++y) {
    const std::span<const uint8_t> from = fine.row(y);
    const std::span<uint8_t> to = coarse.row(y / 2);
    for (size_t x = 0; x < from.size(); ++x) to[x / 2] = std::max(to[x / 2], from[x]);
  }
  return coarse;
}

/// A ray's progress over the cells of one axis. A square is the 2^level cells around the current one.
class CellWalk {
 public:
  CellWalk(double origin, double direction, double distance, int cells)
      : origin_(origin),
        direction_(direction),
        inverse_(direction == 0 ? 0 : 1 / direction),
        cell_(cell_at(distance, 0, cells - 1)) {}

  [[nodiscard]] int cell() const { return cell_; }

  [[nodiscard]] double exit_distance(int level) const {
    if (direction_ == 0) return ray_never;
    return (last_cell(level) + (direction_ > 0 ? 1 : 0) - origin_) * inverse_;
  }
  /// Steps into the next square, and says whether that also leaves the square a level up.
  bool leave(int level) {
    const int before = cell_;
    cell_ = last_cell(level) + (direction_ > 0 ? 1 : -1);
    return before >> (level + 1) != cell_ >> (level + 1);
  }
  /// Moves on to `distance`, but never back or out of the square.
  void advance(double distance, int level) {
    const int last = last_cell(level);
    cell_ = cell_at(distance, std::min(cell_, last), std::max(cell_, last));
  }

 private:
  [[nodiscard]] int last_cell(int level) const {
    const int mask = (1 << level) - 1;
    return direction_ > 0 ? cell_ | mask : cell_ & ~mask;
  }
  [[nodiscard]] int cell_at(double distance, int least, int most) const {
    return static_cast<int>(std::clamp<double>(origin_ + direction_ * distance, least, most));
  }

  double origin_;
  double direction_;
  double inverse_;
  int cell_;
};

}  // namespace

std::optional<RayHit> enter_box(const Ray& ray, const Box3& box) {
  RayHit entry;
  double exit = ray_never;
  for (int axis = 0; axis < 3; ++axis) {
    const double to_least = box.least[axis] - ray.origin[axis];
    const double to_most = box.most[axis] - ray.origin[axis];
    const double speed = ray.direction[axis];
    if (speed == 0) {
      if (to_least > 0 || to_most < 0) return std::nullopt;
      continue;
    }
    const double near = (speed > 0 ? to_least : to_most) / speed;
    if (near > entry.distance) entry = {near, axis};
    exit = std::min(exit, (speed > 0 ? to_most : to_least) / speed);
  }
  return entry.distance <= exit ? std::optional(entry) : std::nullopt;
}

BlockField::BlockField(Grid<Rgba> colors, double height_scale)
    : colors_(std::move(colors)), height_scale_(height_scale) {
  peaks_.emplace_back(size());
  std::ranges::transform(colors_.cells(), peaks_[0].cells().begin(), block_height);
  while (peaks_.back().size().area() > 1) peaks_.push_back(halve_peaks(peaks_.back()));
}

std::optional<BlockHit> BlockField::cast(const Ray& ray) const {
  const Box3 space{{}, {static_cast<double>(size().w), static_cast<double>(size().h), highest_top()}};
  const std::optional<RayHit> entry = enter_box(ray, space);
  if (!entry) return std::nullopt;
  RayHit at = *entry;
  CellWalk x(ray.origin.x, ray.direction.x, at.distance, size().w);
  CellWalk y(ray.origin.y, ray.direction.y, at.distance, size().h);
  const double fall = ray.direction.z < 0 ? 1 / ray.direction.z : 0;
  const int last_level = static_cast<int>(peaks_.size()) - 1;

  for (int level = last_level / 2; colors_.contains({x.cell(), y.cell()});) {
    const double above = peaks_[level][{x.cell() >> level, y.cell() >> level}] * height_scale_ - ray.origin.z;
    const double exit_x = x.exit_distance(level);
    const double exit_y = y.exit_distance(level);
    const double exit = std::max(at.distance, std::min(exit_x, exit_y));
    const bool below_peak = ray.direction.z * at.distance < above;
    if (below_peak || (fall < 0 && above * fall <= exit)) {
      if (!below_peak) at = {above * fall, 2};
      if (level == 0) return BlockHit{at, {x.cell(), y.cell()}};
      x.advance(at.distance, level);
      y.advance(at.distance, level);
      --level;
    } else {
      if (exit == ray_never) break;
      at = {exit, exit_x <= exit_y ? 0 : 1};
      (at.axis == 0 ? y : x).advance(exit, level);
      if ((at.axis == 0 ? x : y).leave(level) && level < last_level) ++level;
    }
  }
  return std::nullopt;
}

}  // namespace scanloom
