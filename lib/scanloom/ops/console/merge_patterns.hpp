#pragma once

// Fewer patterns for art that has too many, by the squared error of what is shown.

#include "scanloom/base/workers.hpp"
#include "scanloom/model/palette.hpp"
#include "scanloom/ops/console/pixel_table.hpp"

namespace scanloom {

/// A pattern as one sub-palette shows it.
struct PatternUse {
  uint32_t pattern = 0;
  uint8_t palette = 0;
  int64_t cells = 0;
};

struct MergeProblem {
  const PatternTable& patterns;
  Size size;
  /// Each pair of a pattern and a sub-palette once, and every pattern at least once.
  std::vector<PatternUse> uses;
  /// All the sub-palettes in a row.
  Palette colors;
  int palette_size = 0;
};

/// One pattern gives way to another.
struct PatternMerge {
  uint32_t dropped = 0;
  PatternTable::Match kept;
};

/// The merges that leave `most` patterns, those that change least first. Of a great many patterns only a
/// sample is looked at.
std::vector<PatternMerge> cheapest_merges(const MergeProblem& problem, int most, Workers& workers);

/// For each use, the indices to show in its place. There are at most `most` different patterns among them.
/// With `blends` each moves to the middle of those that it stands for, and else stays as it was drawn.
std::vector<Bytes> merged_patterns(const MergeProblem& problem, int most, bool blends, Workers& workers);

}  // namespace scanloom
