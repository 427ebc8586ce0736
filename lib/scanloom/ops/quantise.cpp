// Splits by variance give the first entries, and Lloyd's k-means ("Least Squares Quantization in PCM", 1982)
// moves them. Sums are integers, so threads cannot change the result.

#include "scanloom/ops/quantise.hpp"

#include <algorithm>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/ops/color_search.hpp"
#include "scanloom/ops/variance_split.hpp"

namespace scanloom {
namespace {

/// Small problems get more rounds for the same work.
int k_means_rounds(size_t points, size_t entries) {
  constexpr size_t comparisons = 100'000'000;
  return static_cast<int>(std::clamp<size_t>(comparisons / (points * (entries + 64)), 16, 100));
}

/// The entry nearest to the mean of a cluster that is not empty.
Rgba entry_for_cluster(const ColorCluster& cluster, bool opaque, int bits) {
  const uint64_t alpha =
      opaque ? 255 : std::max<uint64_t>(1, (cluster.sums[3] + cluster.count / 2) / cluster.count);
  const uint64_t whole = cluster.count * alpha;
  const uint64_t top = (1U << bits) - 1;
  const auto channel = [&](uint64_t sum) {
    const auto level = static_cast<uint8_t>(std::min(top, (sum * top + whole / 2) / whole));
    return bits == 6 ? widen_from_6_bits(level) : level;
  };
  return {channel(cluster.sums[0]), channel(cluster.sums[1]), channel(cluster.sums[2]),
          static_cast<uint8_t>(alpha)};
}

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

/// The clusters that the fixed entries serve worst come first.
void sort_by_need(std::vector<ColorCluster>& clusters, const std::vector<Rgba>& fixed) {
  const EntrySearch search(fixed);
  std::ranges::stable_sort(clusters, std::greater{}, [&](const ColorCluster& cluster) {
    return cluster.count * search.nearest(premultiplied(entry_for_cluster(cluster, false, 8))).distance;
  });
}

/// The fixed entries, and then the first guesses at the others.
std::vector<Rgba> seed_entries(const std::vector<ColorCount>& points, int most,
                               const std::vector<Rgba>& fixed, int bits) {
  const auto is_visible = [](Rgba color) { return color.a != 0; };
  const int boxes = most + static_cast<int>(std::ranges::count_if(fixed, is_visible));
  std::vector<ColorCluster> clusters = split_by_variance(points, boxes);
  if (std::ssize(clusters) > most) {
    sort_by_need(clusters, fixed);
    clusters.resize(most);
  }
  const ColorCluster& most_opaque = *std::ranges::max_element(clusters, {}, &ColorCluster::opaque);
  std::vector<Rgba> entries = fixed;
  for (const ColorCluster& cluster : clusters) {
    const bool opaque =
        2 * cluster.opaque > cluster.count || (&cluster == &most_opaque && cluster.opaque > 0);
    entries.push_back(entry_for_cluster(cluster, opaque, bits));
  }
  return entries;
}

std::vector<ColorMatch> match_points(const std::vector<ColorCount>& points, const std::vector<Rgba>& entries,
                                     Workers& workers) {
  constexpr size_t points_per_task = 2048;
  const EntrySearch search(entries);
  std::vector<ColorMatch> matches(points.size());
  workers.for_each((points.size() + points_per_task - 1) / points_per_task, [&](size_t task) {
    const size_t end = std::min(points.size(), (task + 1) * points_per_task);
    for (size_t i = task * points_per_task; i < end; ++i) matches[i] = search.nearest(points[i].color);
  });
  return matches;
}

/// The point that is served worst, as a cluster. It will not be chosen again.
ColorCluster take_worst_point(const std::vector<ColorCount>& points, std::vector<ColorMatch>& matches) {
  size_t worst = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    if (points[i].count * matches[i].distance > points[worst].count * matches[worst].distance) worst = i;
  }
  matches[worst].distance = 0;
  ColorCluster cluster;
  cluster.add(points[worst]);
  return cluster;
}

/// Moves each entry from `first_free` on to the mean of its points, or to the worst point when it has none.
std::vector<Rgba> k_means_round(const std::vector<ColorCount>& points, std::vector<Rgba> entries,
                                size_t first_free, int bits, Workers& workers) {
  std::vector<ColorMatch> matches = match_points(points, entries, workers);
  std::vector<ColorCluster> clusters(entries.size());
  for (size_t i = 0; i < points.size(); ++i) clusters[matches[i].index].add(points[i]);
  for (size_t index = first_free; index < entries.size(); ++index) {
    const ColorCluster cluster =
        clusters[index].count > 0 ? clusters[index] : take_worst_point(points, matches);
    entries[index] = entry_for_cluster(cluster, cluster.opaque > 0, bits);
  }
  return entries;
}

}  // namespace

std::vector<Rgba> quantise(std::vector<ColorCount> colors, int most, const std::vector<Rgba>& fixed, int bits,
                           Workers& workers) {
  for (ColorCount& point : colors) point.color = premultiplied(point.color);
  std::vector<Rgba> entries = seed_entries(colors, most, fixed, bits);
  for (int round = k_means_rounds(colors.size(), entries.size()); round > 0; --round) {
    std::vector<Rgba> moved = k_means_round(colors, entries, fixed.size(), bits, workers);
    if (moved == entries) break;
    entries = std::move(moved);
  }
  return {entries.begin() + std::ssize(fixed), entries.end()};
}

}  // namespace scanloom
