#pragma once

#include <array>
#include <span>
#include <vector>

#include "scanloom/ops/palette/color_histogram.hpp"

namespace scanloom {

/// The sums of some pixels' premultiplied colours.
struct ColorCluster {
  uint64_t count = 0;
  /// How many of the pixels are opaque.
  uint64_t opaque = 0;
  std::array<uint64_t, 4> sums{};

  void add(const ColorCount& point) {
    count += point.count;
    opaque += point.color.a == 255 ? point.count : 0;
    sums[0] += point.color.r * point.count;
    sums[1] += point.color.g * point.count;
    sums[2] += point.color.b * point.count;
    sums[3] += point.color.a * point.count;
  }
};

/// Parts premultiplied colours, of which there are some, into at most `most` boxes.
std::vector<ColorCluster> split_by_variance(std::vector<ColorCount> points, int most);

}  // namespace scanloom
