// Caves: chambers on a loose grid, joined as a maze by winding tunnels, and worn smooth.

#include <algorithm>
#include <array>
#include <cmath>

#include "scanloom/model/map/layer.hpp"
#include "scanloom/ops/level/level_generators.hpp"

namespace scanloom {
namespace {

class CaveDigger {
 public:
  CaveDigger(Size size, int scale, uint64_t seed)
      : scale_(scale),
        random_(seed),
        noise_(size, 4.5, ~seed),
        wobble_(size, unknown),
        floor_(size),
        inside_(inset(size, std::min(size.w, size.h) >= 12 ? 2 : 1)) {}

  Grid<uint8_t> dig() {
    // Chambers are wider than high, as they are in rock that lies in beds.
    const Size grid{std::max(1, static_cast<int>(std::lround(inside_.w / (1.2 * scale_)))),
                    std::max(1, static_cast<int>(std::lround(inside_.h / (0.9 * scale_))))};
    const RealPoint step{static_cast<double>(inside_.w) / grid.w, static_cast<double>(inside_.h) / grid.h};
    Grid<RealPoint> chambers(grid);
    for (int y = 0; y < grid.h; ++y) {
      for (int x = 0; x < grid.w; ++x) {
        chambers[{x, y}] = to_real(inside_.corner()) +
                           RealPoint{(x + between(0.3, 0.7)) * step.x, (y + between(0.32, 0.68)) * step.y};
        dig_chamber(chambers[{x, y}], step, grid.area() < 4);
      }
    }
    for (const auto& [from, to] : maze_links(grid, 0.15, random_)) dig_tunnel(chambers[from], chambers[to]);
    smooth();
    remove_thin_walls();
    keep_largest_area(floor_);
    return std::move(floor_);
  }

 private:
  /// The middle of a tunnel, which smoothing must not close.
  static constexpr uint8_t core = 2;
  static constexpr double unknown = 2;

  static Rect inset(Size size, int margin) {
    return {margin, margin, size.w - 2 * margin, size.h - 2 * margin};
  }
  double between(double least, double most) { return least + (most - least) * random_.fraction(); }

  /// An ellipse with a rough edge, which bends away from the border in place of being cut by it.
  void dig_hollow(RealPoint centre, RealPoint radius, double roughness) {
    const Rect box =
        intersect(inside_, {static_cast<int>(centre.x - 1.5 * radius.x) - 1,
                            static_cast<int>(centre.y - 1.5 * radius.y) - 1,
                            static_cast<int>(3 * radius.x) + 3, static_cast<int>(3 * radius.y) + 3});
    for (int y = box.y; y < box.bottom(); ++y) {
      for (int x = box.x; x < box.right(); ++x) {
        const RealPoint out{(x + 0.5 - centre.x) / radius.x, (y + 0.5 - centre.y) / radius.y};
        const int room =
            std::min({x - inside_.x, y - inside_.y, inside_.right() - 1 - x, inside_.bottom() - 1 - y});
        if (floor_[{x, y}] != 0) continue;
        if (wobble_[{x, y}] == unknown) wobble_[{x, y}] = noise_.at({x, y});
        const double edge = 1 + roughness * wobble_[{x, y}] - (room == 0 ? 0.3 : 0);
        if (out.x * out.x + out.y * out.y < edge * edge) floor_[{x, y}] = 1;
      }
    }
  }

  /// Some are mere bends in a tunnel, and a few are halls of several lobes.
  void dig_chamber(RealPoint centre, RealPoint step, bool needed) {
    const double kind = needed ? 0.9 : random_.fraction();
    if (kind < 0.25) return;
    const double size = kind < 0.7 ? between(0.2, 0.28) : between(0.3, 0.38);
    dig_hollow(centre, {std::max(1.5, size * step.x), std::max(1.5, size * step.y)}, 0.35);
    for (int lobe = kind < 0.7 ? 1 : 2; lobe > 0; --lobe) {
      const RealPoint off{between(-0.28, 0.28) * step.x, between(-0.16, 0.16) * step.y};
      dig_hollow(centre + off, {0.7 * size * step.x, 0.65 * size * step.y}, 0.35);
    }
  }

  /// It swings to one side and then the other, and narrows and widens on the way.
  void dig_tunnel(RealPoint from, RealPoint to) {
    const RealPoint way = to - from;
    const int steps = 3 * static_cast<int>(std::abs(way.x) + std::abs(way.y)) + 1;
    const std::array swings{between(-0.55, 0.55), between(-0.55, 0.55)};
    const std::array radii{between(1.3, 2.1), between(1.1, 1.6), between(1.3, 2.1)};
    for (int i = 0; i <= steps; ++i) {
      const double t = static_cast<double>(i) / steps;
      const double swing = 3 * t * (1 - t) * ((1 - t) * swings[0] + t * swings[1]);
      const RealPoint at{
          std::clamp(from.x + way.x * t - way.y * swing, inside_.x + 1.0, inside_.right() - 1.0),
          std::clamp(from.y + way.y * t + way.x * swing, inside_.y + 1.0, inside_.bottom() - 1.0)};
      const double radius = (t < 0.5 ? radii[0] + (radii[1] - radii[0]) * 2 * t
                                     : radii[2] + (radii[1] - radii[2]) * 2 * (1 - t)) *
                            std::sqrt(scale_ / 12.0);
      dig_hollow(at, {radius, radius}, 0.25);
      const Point corner{static_cast<int>(at.x - 0.5), static_cast<int>(at.y - 0.5)};
      for (const Point part : {Point{0, 0}, {1, 0}, {0, 1}, {1, 1}}) floor_[corner + part] = core;
    }
  }

  /// Each cell goes the way of most of its block of 3 x 3.
  void smooth() {
    const Grid<uint8_t> before = floor_;
    for (int y = inside_.y; y < inside_.bottom(); ++y) {
      for (int x = inside_.x; x < inside_.right(); ++x) {
        int open = 0;
        for (int n = 0; n < 9; ++n) open += before[{x + n % 3 - 1, y + n / 3 - 1}] != 0 ? 1 : 0;
        floor_[{x, y}] = open >= 5 || before[{x, y}] == core ? 1 : 0;
      }
    }
    if (std::ranges::count(floor_.cells(), 1) < 2) floor_ = before;
  }

  /// Digging such a wall breaks no block, so one pass is enough.
  void remove_thin_walls() {
    const auto is_block = [&](Point corner) {
      return floor_[corner] + floor_[corner + Point{1, 0}] + floor_[corner + Point{0, 1}] +
                 floor_[corner + Point{1, 1}] ==
             0;
    };
    for (int y = inside_.y; y < inside_.bottom(); ++y) {
      for (int x = inside_.x; x < inside_.right(); ++x) {
        if (!is_block({x, y}) && !is_block({x - 1, y}) && !is_block({x, y - 1}) && !is_block({x - 1, y - 1}))
          floor_[{x, y}] = 1;
      }
    }
  }

  int scale_;
  Random random_;
  SmoothNoise noise_;
  /// The noise of each cell, once it is needed.
  Grid<double> wobble_;
  Grid<uint8_t> floor_;
  /// Where floor may be.
  Rect inside_;
};

}  // namespace

DugFloor dig_caves(Size size, int scale, uint64_t seed) {
  DugFloor dug{CaveDigger(size, scale, seed).dig()};
  // Level ground with room overhead, so that the ends suit a side view too.
  for (int y = 1; y + 1 < size.h; ++y) {
    for (int x = 1; x + 1 < size.w; ++x) {
      const auto is_ground = [&](int column) {
        return dug.floor[{column, y}] != 0 && dug.floor[{column, y + 1}] == 0;
      };
      if (is_ground(x - 1) && is_ground(x) && is_ground(x + 1) && dug.floor[{x, y - 1}] != 0)
        dug.spots.push_back({x, y});
    }
  }
  return dug;
}

}  // namespace scanloom
