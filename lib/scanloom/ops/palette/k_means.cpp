#include "scanloom/ops/palette/k_means.hpp"

#include <algorithm>

#include "scanloom/model/color_depth.hpp"

namespace scanloom {
namespace {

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

/// Each free entry at the mean of its points, or at the worst point when it has none.
std::vector<Rgba> entries_at_means(const KMeans& problem, Clustering now) {
  std::vector<ColorCluster> clusters(now.entries.size());
  for (size_t i = 0; i < problem.points.size(); ++i) clusters[now.matches[i].index].add(problem.points[i]);
  for (size_t index = problem.first_free; index < clusters.size(); ++index) {
    const ColorCluster cluster =
        clusters[index].count > 0 ? clusters[index] : take_worst_point(problem.points, now.matches);
    now.entries[index] = entry_for_cluster(cluster, cluster.opaque > 0, problem.bits);
  }
  return std::move(now.entries);
}

}  // namespace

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

Clustering KMeans::settle(std::vector<Rgba> entries, int rounds) const {
  Clustering now{std::move(entries)};
  for (int round = 0;; ++round) {
    now.matches = match_points(points, now.entries, workers);
    if (round == rounds) break;
    std::vector<Rgba> moved = entries_at_means(*this, now);
    if (moved == now.entries) break;
    now.entries = std::move(moved);
  }
  for (size_t i = 0; i < points.size(); ++i) now.squared_error += points[i].count * now.matches[i].distance;
  return now;
}

}  // namespace scanloom
