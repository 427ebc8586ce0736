// Splits by variance give the first entries, and k-means moves them. It stops in the nearest dip, so where
// there is time the least useful entry is then moved to the worst cluster, as in Fritzke's LBG-U (1997).

#include "scanloom/ops/palette/quantise.hpp"

#include <algorithm>
#include <numeric>

#include "scanloom/ops/palette/k_means.hpp"

namespace scanloom {
namespace {

constexpr int rounds_after_jump = 5;

/// How many k-means rounds are worth their time. Small problems get more for the same work.
int affordable_rounds(size_t points, size_t entries) {
  constexpr size_t comparisons = 100'000'000;
  return static_cast<int>(comparisons / (points * (entries + 64)));
}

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

/// The indices of `scores` from `first` on, the lowest score first.
std::vector<size_t> indices_by_score(const std::vector<int64_t>& scores, size_t first) {
  std::vector<size_t> order(scores.size() - first);
  std::iota(order.begin(), order.end(), first);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return scores[index]; });
  return order;
}

/// The free entries by what it would cost to give their pixels to the nearest other one, cheapest first.
std::vector<size_t> entries_by_use(const KMeans& problem, const Clustering& now) {
  std::vector<int64_t> cost(now.entries.size());
  for (size_t i = 0; i < problem.points.size(); ++i)
    cost[now.matches[i].index] += static_cast<int64_t>(problem.points[i].count);
  for (size_t index = problem.first_free; index < cost.size(); ++index) {
    int nearest = 4 * 255 * 255;
    for (size_t other = 0; other < cost.size(); ++other) {
      const int distance =
          color_distance(premultiplied(now.entries[index]), premultiplied(now.entries[other]));
      if (other != index) nearest = std::min(nearest, distance);
    }
    cost[index] *= nearest;
  }
  return indices_by_score(cost, problem.first_free);
}

/// The free entries by the squared error of their pixels, largest first.
std::vector<size_t> entries_by_error(const KMeans& problem, const Clustering& now) {
  std::vector<int64_t> negated(now.entries.size());
  for (size_t i = 0; i < problem.points.size(); ++i)
    negated[now.matches[i].index] -= static_cast<int64_t>(problem.points[i].count) * now.matches[i].distance;
  return indices_by_score(negated, problem.first_free);
}

/// Shares the pixels of a bad cluster between its entry and a little-used one. `failures` picks which.
std::vector<Rgba> entries_after_jump(const KMeans& problem, const Clustering& now, size_t failures) {
  const size_t free = now.entries.size() - problem.first_free;
  const std::array<size_t, 2> pair{entries_by_error(problem, now)[failures % 4 % free],
                                   entries_by_use(problem, now)[(failures + failures / 4) % 8 % free]};
  std::vector<ColorCount> members;
  for (size_t i = 0; i < problem.points.size(); ++i) {
    if (now.matches[i].index == pair[0]) members.push_back(problem.points[i]);
  }
  std::vector<Rgba> entries = now.entries;
  if (members.empty()) return entries;
  const std::vector<ColorCluster> halves = split_by_variance(std::move(members), 2);
  for (size_t i = 0; i < halves.size(); ++i)
    entries[pair[i]] = entry_for_cluster(halves[i], 2 * halves[i].opaque > halves[i].count, problem.bits);
  return entries;
}

Clustering improved_by_jumps(const KMeans& problem, Clustering best, int jumps) {
  constexpr size_t most_failures = 16;
  for (size_t failures = 0; jumps > 0 && failures < most_failures; --jumps) {
    Clustering tried = problem.settle(entries_after_jump(problem, best, failures), rounds_after_jump);
    failures = tried.squared_error < best.squared_error ? 0 : failures + 1;
    if (failures == 0) best = std::move(tried);
  }
  return best;
}

}  // namespace

std::vector<Rgba> quantise(std::vector<ColorCount> colors, int most, const std::vector<Rgba>& fixed, int bits,
                           Workers& workers) {
  for (ColorCount& point : colors) point.color = premultiplied(point.color);
  const KMeans problem{colors, fixed.size(), bits, workers};
  std::vector<Rgba> seeds = seed_entries(colors, most, fixed, bits);
  const int affordable = affordable_rounds(colors.size(), seeds.size());
  const int rounds = std::clamp(affordable, 16, 100);
  Clustering best = problem.settle(std::move(seeds), rounds);
  if (const int jumps = std::min(affordable - 24, 64); jumps > 0)
    best = problem.settle(improved_by_jumps(problem, std::move(best), jumps).entries, rounds);
  return {best.entries.begin() + std::ssize(fixed), best.entries.end()};
}

}  // namespace scanloom
