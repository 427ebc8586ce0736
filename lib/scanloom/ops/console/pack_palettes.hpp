#pragma once

// Covers sets of colours with few sub-palettes, each set lying whole in one. The search is bounded by its
// steps and not by time, so every machine finds the same.

#include "scanloom/model/console/target.hpp"

namespace scanloom {

/// In rising order.
using ColorSet = std::vector<ColorCode>;

struct PalettePacking {
  std::vector<ColorSet> palettes;
  /// For each set, how many of its colours the nearest sub-palette lacks.
  std::vector<int> lacking = {};
  /// How many sets lack any.
  int64_t uncovered = 0;
};

enum class PackEffort : uint8_t { glance, thorough };

/// The fewest sub-palettes of `capacity` colours that it finds or, when that is over `most`, those `most`
/// that cover the most sets. No set is larger than a sub-palette. They come in the order of the first set
/// that each holds.
PalettePacking pack_palettes(const std::vector<ColorSet>& sets, int capacity, int most, PackEffort effort);

/// No packing has fewer sub-palettes.
int least_palettes(const std::vector<ColorSet>& sets, int capacity);

}  // namespace scanloom
