// Greedy orthogonal bipartition, after Wu ("Efficient Statistical Computations for Optimal Color
// Quantization", Graphics Gems II): always make the one cut that removes the most squared error.

#include "scanloom/ops/palette/variance_split.hpp"

#include <algorithm>

namespace scanloom {
namespace {

constexpr std::array<uint8_t Rgba::*, 4> split_channels{&Rgba::r, &Rgba::g, &Rgba::b, &Rgba::a};

struct SplitBox {
  std::span<ColorCount> points;
  ColorCluster total = {};
  /// The best cut puts values up to `threshold` of `channel` on one side.
  uint8_t Rgba::*channel = nullptr;
  int threshold = 0;
  double gain = 0;
};

/// The squared error that is removed by giving `part` of `whole` a mean of its own.
double gain_of_split(const ColorCluster& part, const ColorCluster& whole) {
  const auto inside = static_cast<double>(part.count);
  const auto outside = static_cast<double>(whole.count - part.count);
  double apart = 0;
  for (size_t c = 0; c < 4; ++c) {
    const double gap = static_cast<double>(part.sums[c]) * outside -
                       static_cast<double>(whole.sums[c] - part.sums[c]) * inside;
    apart += gap * gap;
  }
  return apart / (inside * outside * (inside + outside));
}

void try_cuts_across(SplitBox& box, uint8_t Rgba::*channel) {
  std::array<ColorCluster, 256> slices{};
  for (const ColorCount& point : box.points) slices[point.color.*channel].add(point);
  ColorCluster below;
  for (int value = 0; value < 256; ++value) {
    if (slices[value].count == 0) continue;
    below.count += slices[value].count;
    if (below.count == box.total.count) return;
    for (size_t c = 0; c < 4; ++c) below.sums[c] += slices[value].sums[c];
    const double gain = gain_of_split(below, box.total);
    if (gain > box.gain) box = {box.points, box.total, channel, value, gain};
  }
}

SplitBox box_around(std::span<ColorCount> points) {
  SplitBox box{points};
  for (const ColorCount& point : points) box.total.add(point);
  const size_t channels = box.total.opaque == box.total.count ? 3 : 4;
  for (size_t c = 0; c < channels; ++c) try_cuts_across(box, split_channels[c]);
  return box;
}

}  // namespace

std::vector<ColorCluster> split_by_variance(std::vector<ColorCount> points, int most) {
  std::vector<SplitBox> boxes{box_around(points)};
  while (std::ssize(boxes) < most) {
    SplitBox& box = *std::ranges::max_element(boxes, {}, &SplitBox::gain);
    if (box.gain == 0) break;
    const auto is_below = [&](const ColorCount& point) { return point.color.*box.channel <= box.threshold; };
    const size_t below = std::partition(box.points.begin(), box.points.end(), is_below) - box.points.begin();
    const SplitBox upper = box_around(box.points.subspan(below));
    box = box_around(box.points.first(below));
    boxes.push_back(upper);
  }
  std::vector<ColorCluster> clusters(boxes.size());
  std::ranges::transform(boxes, clusters.begin(), &SplitBox::total);
  return clusters;
}

}  // namespace scanloom
