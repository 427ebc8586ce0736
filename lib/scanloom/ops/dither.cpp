// The ordered dither is Knoll's pattern dithering, which suits any palette: sixteen entries whose mean is
// the colour are laid out by brightness on a Bayer matrix. Error diffusion is Floyd and Steinberg's (1976),
// on a serpentine path.

#include "scanloom/ops/dither.hpp"

#include <algorithm>

namespace scanloom {
namespace {

using DitherError = std::array<int, 3>;
using DitherMix = std::array<uint8_t, 16>;

constexpr DitherMix bayer_ranks{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

Rgba color_plus_error(Rgba color, const DitherError& error) {
  const auto sum = [](int value, int extra) {
    return static_cast<uint8_t>(std::clamp(value + extra, 0, 255));
  };
  return {sum(color.r, error[0]), sum(color.g, error[1]), sum(color.b, error[2])};
}

DitherError error_between(Rgba wanted, Rgba got) {
  return {wanted.r - got.r, wanted.g - got.g, wanted.b - got.b};
}

bool takes_dither(const NearestEntry& entries, Rgba color, uint8_t nearest) {
  return color.a == 255 && color != entries.palette().colors[nearest];
}

/// From dark to light.
DitherMix mix_for_color(const NearestEntry& entries, Rgba color) {
  std::array<int, 16> ranked{};
  DitherError owed{};
  for (int& rank : ranked) {
    const uint8_t index = entries.find(color_plus_error(color, owed));
    const Rgba got = entries.palette().colors[index];
    const DitherError error = error_between(color, got);
    for (size_t c = 0; c < 3; ++c) owed[c] += error[c];
    rank = (2 * got.r + 5 * got.g + got.b) << 8 | index;
  }
  std::ranges::sort(ranked);
  DitherMix mix;
  std::ranges::transform(ranked, mix.begin(), [](int rank) { return static_cast<uint8_t>(rank); });
  return mix;
}

}  // namespace

void dither_row_ordered(const NearestEntry& entries, std::span<const Rgba> colors, int y,
                        std::span<uint8_t> indices) {
  Rgba mixed = clear_color;
  DitherMix mix{};
  for (size_t x = 0; x < colors.size(); ++x) {
    if (!takes_dither(entries, colors[x], indices[x])) continue;
    if (colors[x] != mixed) mix = mix_for_color(entries, mixed = colors[x]);
    indices[x] = mix[bayer_ranks[y % 4 * 4 + x % 4]];
  }
}

void ErrorDiffusion::dither_row(const NearestEntry& entries, std::span<const Rgba> colors,
                                std::span<uint8_t> indices) {
  const int width = static_cast<int>(colors.size());
  const int step = leftwards_ ? -1 : 1;
  for (int x = leftwards_ ? width - 1 : 0; x >= 0 && x < width; x += step) {
    if (!takes_dither(entries, colors[x], indices[x])) continue;
    const int at = x + 1;
    const DitherError& owed = here_[at];
    const Rgba wanted =
        color_plus_error(colors[x], {(owed[0] + 8) >> 4, (owed[1] + 8) >> 4, (owed[2] + 8) >> 4});
    indices[x] = entries.find(wanted);
    const DitherError error = error_between(wanted, entries.palette().colors[indices[x]]);
    for (size_t c = 0; c < 3; ++c) {
      here_[at + step][c] += 7 * error[c];
      below_[at - step][c] += 3 * error[c];
      below_[at][c] += 5 * error[c];
      below_[at + step][c] += error[c];
    }
  }
  here_.swap(below_);
  std::ranges::fill(below_, DitherError{});
  leftwards_ = !leftwards_;
}

}  // namespace scanloom
