#pragma once

namespace scanloom {

/// A position or size in pixels that need not be whole.
struct RealPoint {
  double x = 0;
  double y = 0;

  bool operator==(const RealPoint&) const = default;
  constexpr RealPoint operator+(RealPoint other) const { return {x + other.x, y + other.y}; }
  constexpr RealPoint operator-(RealPoint other) const { return {x - other.x, y - other.y}; }
};

}  // namespace scanloom
