#pragma once

// Where the changes of a picture lie, and which parts of it are worth showing.

#include <vector>

#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

/// Changed pixels that lie near each other.
struct ChangeRegion {
  Rect box;
  int64_t pixels = 0;
  /// One of them, near the middle.
  Point focus;
};

/// Most pixels first. Streams both pictures.
std::vector<ChangeRegion> find_change_regions(RowSource& expected, RowSource& actual, const PixelRules& rules,
                                              Workers& workers);

/// The parts of a picture to show with about `budget` pixels: all of it if it fits, and else the largest
/// regions with what lies around them. There is at least one.
std::vector<Rect> windows_on_regions(Size picture, const std::vector<ChangeRegion>& regions, int64_t budget);

}  // namespace scanloom
