#pragma once

// Positions count from 0, with x to the right and y down.

#include <algorithm>
#include <cstdint>

namespace scanloom {

struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
  constexpr Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  constexpr Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

struct Size {
  int w = 0;
  int h = 0;

  bool operator==(const Size&) const = default;
  [[nodiscard]] constexpr int64_t area() const { return int64_t{w} * h; }
  [[nodiscard]] constexpr bool contains(Point p) const { return p.x >= 0 && p.y >= 0 && p.x < w && p.y < h; }
};

/// Its right and bottom edges are outside it.
struct Rect {
  int x = 0;
  int y = 0;
  int w = 0;
  int h = 0;

  static constexpr Rect at(Point corner, Size size) { return {corner.x, corner.y, size.w, size.h}; }
  static constexpr Rect of(Size size) { return at({}, size); }

  bool operator==(const Rect&) const = default;
  [[nodiscard]] constexpr int right() const { return x + w; }
  [[nodiscard]] constexpr int bottom() const { return y + h; }
  [[nodiscard]] constexpr Point corner() const { return {x, y}; }
  [[nodiscard]] constexpr Size size() const { return {w, h}; }
  [[nodiscard]] constexpr bool empty() const { return w <= 0 || h <= 0; }
  [[nodiscard]] constexpr Rect moved(Point by) const { return at(corner() + by, size()); }
  [[nodiscard]] constexpr bool contains(Point p) const { return size().contains(p - corner()); }
  [[nodiscard]] constexpr bool contains(Rect other) const {
    return other.x >= x && other.y >= y && other.right() <= right() && other.bottom() <= bottom();
  }
};

/// The overlap, or an empty Rect.
constexpr Rect intersect(Rect a, Rect b) {
  const Point corner{std::max(a.x, b.x), std::max(a.y, b.y)};
  const Rect overlap = Rect::at(
      corner, {std::min(a.right(), b.right()) - corner.x, std::min(a.bottom(), b.bottom()) - corner.y});
  return overlap.empty() ? Rect{} : overlap;
}

/// The smallest Rect around both. An empty one adds nothing.
constexpr Rect unite(Rect a, Rect b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const Point corner{std::min(a.x, b.x), std::min(a.y, b.y)};
  return Rect::at(corner,
                  {std::max(a.right(), b.right()) - corner.x, std::max(a.bottom(), b.bottom()) - corner.y});
}

/// Rounds towards minus infinity. `divisor` is positive.
template <typename Integer>
constexpr Integer floor_div(Integer value, Integer divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// From 0 to `divisor` - 1, for negative values too.
template <typename Integer>
constexpr Integer floor_mod(Integer value, Integer divisor) {
  return value % divisor + (value % divisor < 0 ? divisor : 0);
}

}  // namespace scanloom
