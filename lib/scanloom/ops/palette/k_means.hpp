#pragma once

// Lloyd's k-means ("Least Squares Quantization in PCM", 1982) over premultiplied colours. Sums are integers,
// so threads cannot change the result.

#include <vector>

#include "scanloom/ops/palette/color_search.hpp"
#include "scanloom/ops/palette/variance_split.hpp"

namespace scanloom {

/// The entry at 6 or 8 `bits` that is nearest to the mean of a cluster that is not empty.
Rgba entry_for_cluster(const ColorCluster& cluster, bool opaque, int bits);

/// Searches as NearestEntry does: opaque colours keep to opaque entries.
class EntrySearch {
 public:
  explicit EntrySearch(const std::vector<Rgba>& entries) {
    for (int index = 0; index < std::ssize(entries); ++index) {
      any_.add(premultiplied(entries[index]), index);
      if (entries[index].a == 255) opaque_.add(entries[index], index);
    }
  }
  [[nodiscard]] ColorMatch nearest(Rgba point) const {
    return (point.a == 255 && !opaque_.empty() ? opaque_ : any_).nearest(point);
  }

 private:
  ColorSearch opaque_;
  ColorSearch any_;
};

/// Entries, and how well they serve the points.
struct Clustering {
  std::vector<Rgba> entries;
  /// For each point.
  std::vector<ColorMatch> matches = {};
  uint64_t squared_error = 0;
};

struct KMeans {
  const std::vector<ColorCount>& points;
  /// The entries before this one never move.
  size_t first_free;
  int bits;
  Workers& workers;

  /// Moves the entries until they rest, or `rounds` times.
  [[nodiscard]] Clustering settle(std::vector<Rgba> entries, int rounds) const;
};

}  // namespace scanloom
