// The ordered dither is Knoll's pattern dithering, which suits any palette: sixteen entries whose mean is
// the colour are laid out by brightness on a Bayer matrix. Error diffusion is Floyd and Steinberg's (1976),
// on a serpentine path.

#include "scanloom/ops/palette/dither.hpp"

#include <algorithm>

#include "scanloom/base/bytes.hpp"

namespace scanloom {
namespace {

using DitherError = std::array<int, 3>;
/// Sixteen entries, each as its brightness, index and position, so that they order by brightness and differ.
using DitherMix = std::array<int, 16>;

constexpr std::array<int, 16> bayer_ranks{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

inline Rgba color_plus_error(Rgba color, const DitherError& error) {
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

/// The mixes grow side by side, since each search within one waits for the one before.
std::vector<DitherMix> mixes_for_colors(const NearestEntry& entries, const std::vector<Rgba>& colors) {
  std::vector<DitherMix> mixes(colors.size());
  std::vector<DitherError> owed(colors.size());
  std::vector<Rgba> wanted = colors;
  Bytes found(colors.size());
  for (int position = 0; position < 16; ++position) {
    entries.find_all(wanted, found);
    for (size_t i = 0; i < colors.size(); ++i) {
      const Rgba got = entries.palette().colors[found[i]];
      const DitherError error = error_between(colors[i], got);
      owed[i] = {owed[i][0] + error[0], owed[i][1] + error[1], owed[i][2] + error[2]};
      wanted[i] = color_plus_error(colors[i], owed[i]);
      mixes[i][position] = (2 * got.r + 5 * got.g + got.b) << 12 | found[i] << 4 | position;
    }
  }
  return mixes;
}

/// The index in a mix that has `rank` darker ones. Counting is vectorised, and sorting is not.
uint8_t index_of_rank(const DitherMix& mix, int rank) {
  DitherMix darker{};
  for (const int other : mix) {
    for (size_t i = 0; i < mix.size(); ++i) darker[i] += other < mix[i] ? 1 : 0;
  }
  int chosen = 0;
  for (size_t i = 0; i < mix.size(); ++i) chosen |= mix[i] & (darker[i] == rank ? -1 : 0);
  return static_cast<uint8_t>(chosen >> 4);
}

}  // namespace

void dither_row_ordered(const NearestEntry& entries, std::span<const Rgba> colors, int y,
                        std::span<uint8_t> indices) {
  std::vector<Rgba> runs;
  std::vector<int> run_of(colors.size(), -1);
  for (size_t x = 0; x < colors.size(); ++x) {
    if (!takes_dither(entries, colors[x], indices[x])) continue;
    if (runs.empty() || runs.back() != colors[x]) runs.push_back(colors[x]);
    run_of[x] = static_cast<int>(runs.size()) - 1;
  }
  const std::vector<DitherMix> mixes = mixes_for_colors(entries, runs);
  for (size_t x = 0; x < colors.size(); ++x) {
    if (run_of[x] >= 0) indices[x] = index_of_rank(mixes[run_of[x]], bayer_ranks[y % 4 * 4 + x % 4]);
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
