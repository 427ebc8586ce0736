#pragma once

#include <cstdint>

#include "scanloom/model/real_point.hpp"

namespace scanloom {

/// How far `speed` a second goes in `time` milliseconds.
constexpr double travelled(double speed, int64_t time) {
  return speed * static_cast<double>(time) / 1000;
}

/// Steady movement in a straight line, with the velocity in units a second.
struct Motion {
  RealPoint start;
  RealPoint velocity = {};

  [[nodiscard]] constexpr bool moves() const { return velocity != RealPoint{}; }
  [[nodiscard]] constexpr RealPoint at(int64_t time) const {
    return {start.x + travelled(velocity.x, time), start.y + travelled(velocity.y, time)};
  }
};

}  // namespace scanloom
