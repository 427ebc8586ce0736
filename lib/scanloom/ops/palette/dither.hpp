#pragma once

// Dithering revises a row whose `indices` are already the nearest entries to its `colors`. Pixels that are
// on the palette, or not opaque, are left alone, so outlines and flat art stay clean.

#include <array>
#include <span>
#include <vector>

#include "scanloom/ops/palette/nearest_entry.hpp"

namespace scanloom {

enum class Dither { none, ordered, floyd };

/// A fixed 4x4 pattern: a pixel depends on its own colour and place alone, so animations do not shimmer.
void dither_row_ordered(const NearestEntry& entries, std::span<const Rgba> colors, int y,
                        std::span<uint8_t> indices);

/// Floyd-Steinberg error diffusion over one picture, whose rows are given from the top.
class ErrorDiffusion {
 public:
  explicit ErrorDiffusion(int width) : here_(width + 2), below_(width + 2) {}
  void dither_row(const NearestEntry& entries, std::span<const Rgba> colors, std::span<uint8_t> indices);

 private:
  /// In sixteenths, with a spare pixel at each end.
  std::vector<std::array<int, 3>> here_;
  std::vector<std::array<int, 3>> below_;
  bool leftwards_ = false;
};

}  // namespace scanloom
