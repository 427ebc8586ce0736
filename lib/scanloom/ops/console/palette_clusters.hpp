#pragma once

// Lloyd's method on two levels: blocks go to the sub-palette that shows them best, and each entry moves to
// the mean of the pixels that take it. It is all in integers, so every machine finds the same.

#include "scanloom/base/workers.hpp"
#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

/// The different opaque colours of each of some blocks.
class BlockColors {
 public:
  struct Block {
    size_t first = 0;
    size_t count = 0;
    int64_t uses = 0;
    /// The sum of its pixels' squared lengths.
    int64_t energy = 0;
  };

  /// Leaves out pixels with alpha under 128.
  void add(std::vector<Rgba> colors, int64_t uses);

  std::vector<Block> blocks;
  /// Each block's colours are padded to a whole vector, with no pixels.
  std::vector<int32_t> red, green, blue, pixels;
};

/// The opaque entries of a sub-palette.
using ClusterPalette = std::vector<Rgba>;

struct ClusterRules {
  const ConsoleTarget& target;
  int palettes = 0;
  /// Of each, with the shared one if there is one.
  int entries = 0;
  /// The first entry is the same in all: this colour, or else the best.
  bool shares_first = false;
  std::optional<Rgba> first = {};
};

/// Sub-palettes of colours that the target has, with little squared error. `seed` is tried as a start too,
/// when it is not empty.
std::vector<ClusterPalette> cluster_palettes(const BlockColors& colors, const ClusterRules& rules,
                                             const std::vector<ClusterPalette>& seed, Workers& workers);

/// The first of the sub-palettes that show a block best.
size_t best_palette_for(const BlockColors& colors, size_t block, const std::vector<ClusterPalette>& palettes);

}  // namespace scanloom
