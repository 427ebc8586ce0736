#include "scanloom/ops/compare/channel_distance.hpp"

#include <algorithm>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

template <typename Color>
inline auto largest_channel_gap(Color a, Color b) {
  using Sample = decltype(a.r);
  const auto gap = [](Sample x, Sample y) { return static_cast<Sample>(std::max(x, y) - std::min(x, y)); };
  const Sample color = std::max(gap(a.r, b.r), std::max(gap(a.g, b.g), gap(a.b, b.b)));
  return std::max<Sample>(gap(a.a, b.a), std::min(a.a, b.a) == 0 ? 0 : color);
}

SCANLOOM_VECTOR_KERNEL void channel_distance_kernel(const Rgba* __restrict a, const Rgba* __restrict b,
                                                    uint8_t* __restrict out, size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = largest_channel_gap(a[i], b[i]);
}

}  // namespace

void channel_distances(std::span<const Rgba> a, std::span<const Rgba> b, std::span<uint8_t> out) {
  channel_distance_kernel(a.data(), b.data(), out.data(), out.size());
}

void channel_distances(std::span<const WideColor> a, std::span<const WideColor> b, std::span<uint8_t> out) {
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = static_cast<uint8_t>((largest_channel_gap(a[i], b[i]) + wide_level - 1) / wide_level);
}

}  // namespace scanloom
