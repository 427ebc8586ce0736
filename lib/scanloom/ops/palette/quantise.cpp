// Splits by variance give the first entries, and k-means moves them. It stops in the nearest dip, so where
// there is time the least useful entry is then moved to the worst cluster, as in Fritzke's LBG-U (1997).

#include "scanloom/ops/palette/quantise.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/color_search.hpp"

namespace scanloom {
namespace {

// Greedy orthogonal bipartition, after Wu ("Efficient Statistical Computations for Optimal Color
// Quantization", Graphics Gems II): always make the one cut that removes the most squared error.

/// The sums of some pixels' premultiplied colours.
struct ColorCluster {
  uint64_t count = 0;
  /// How many of the pixels are opaque.
  uint64_t opaque = 0;
  std::array<uint64_t, 4> sums{};

  void add(const ColorCount& point) {
    count += point.count;
    opaque += point.color.a == 255 ? point.count : 0;
    sums[0] += point.color.r * point.count;
    sums[1] += point.color.g * point.count;
    sums[2] += point.color.b * point.count;
    sums[3] += point.color.a * point.count;
  }
};

/// The entry at 6 or 8 `bits` that is nearest to the mean of a cluster that is not empty.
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

constexpr std::array<uint8_t Rgba::*, 4> split_channels{&Rgba::r, &Rgba::g, &Rgba::b, &Rgba::a};

struct SplitBox {
  std::span<ColorCount> points;
  ColorCluster total = {};
  /// The best cut puts values up to `threshold` of `channel` on one side.
  uint8_t Rgba::*channel = nullptr;
  int threshold = 0;
  double gain = 0;
};

/// The squared error that is removed by giving `part` of `whole` a mean of its own.
double gain_of_split(const ColorCluster& part, const ColorCluster& whole) {
  const auto inside = static_cast<double>(part.count);
  const auto outside = static_cast<double>(whole.count - part.count);
  double apart = 0;
  for (size_t c = 0; c < 4; ++c) {
    const double gap = static_cast<double>(part.sums[c]) * outside -
                       static_cast<double>(whole.sums[c] - part.sums[c]) * inside;
    apart += gap * gap;
  }
  return apart / (inside * outside * (inside + outside));
}

void try_cuts_across(SplitBox& box, uint8_t Rgba::*channel) {
  std::array<ColorCluster, 256> slices{};
  for (const ColorCount& point : box.points) slices[point.color.*channel].add(point);
  ColorCluster below;
  for (int value = 0; value < 256; ++value) {
    if (slices[value].count == 0) continue;
    below.count += slices[value].count;
    if (below.count == box.total.count) return;
    for (size_t c = 0; c < 4; ++c) below.sums[c] += slices[value].sums[c];
    const double gain = gain_of_split(below, box.total);
    if (gain > box.gain) box = {box.points, box.total, channel, value, gain};
  }
}

SplitBox box_around(std::span<ColorCount> points) {
  SplitBox box{points};
  for (const ColorCount& point : points) box.total.add(point);
  const size_t channels = box.total.opaque == box.total.count ? 3 : 4;
  for (size_t c = 0; c < channels; ++c) try_cuts_across(box, split_channels[c]);
  return box;
}

/// Parts premultiplied colours, of which there are some, into at most `most` boxes.
std::vector<ColorCluster> split_by_variance(std::vector<ColorCount> points, int most) {
  std::vector<SplitBox> boxes{box_around(points)};
  while (std::ssize(boxes) < most) {
    SplitBox& box = *std::ranges::max_element(boxes, {}, &SplitBox::gain);
    if (box.gain == 0) break;
    const auto is_below = [&](const ColorCount& point) { return point.color.*box.channel <= box.threshold; };
    const size_t below = std::partition(box.points.begin(), box.points.end(), is_below) - box.points.begin();
    const SplitBox upper = box_around(box.points.subspan(below));
    box = box_around(box.points.first(below));
    boxes.push_back(upper);
  }
  std::vector<ColorCluster> clusters(boxes.size());
  std::ranges::transform(boxes, clusters.begin(), &SplitBox::total);
  return clusters;
}

// Lloyd's k-means ("Least Squares Quantization in PCM", 1982) over premultiplied colours. Sums are integers,
// so threads cannot change the result.

/// Searches as NearestEntry does: opaque colours keep to opaque entries.
class EntrySearch {
 public:
  /// With `before`, it searches only the entries that differ from those.
  explicit EntrySearch(const std::vector<Rgba>& entries, const std::vector<Rgba>* before = nullptr) {
    for (int index = 0; index < std::ssize(entries); ++index) {
      has_opaque_ |= entries[index].a == 255;
      if (before != nullptr && entries[index] == (*before)[index]) continue;
      any_.add(premultiplied(entries[index]), index);
      if (entries[index].a == 255) opaque_.add(entries[index], index);
    }
  }
  [[nodiscard]] ColorMatch nearest(Rgba point) const {
    return (point.a == 255 && has_opaque_ ? opaque_ : any_).nearest(point);
  }
  [[nodiscard]] bool has_opaque() const { return has_opaque_; }

 private:
  ColorSearch opaque_;
  ColorSearch any_;
  bool has_opaque_ = false;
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

  /// Moves the entries of `now` to `entries`, and on until they rest, or `rounds` times more.
  [[nodiscard]] Clustering refine(Clustering now, std::vector<Rgba> entries, int rounds) const;
  /// `now` may be empty.
  void move_entries(Clustering& now, std::vector<Rgba> entries) const;
};

/// A point's match was the best of the entries that stay, so mostly it need only meet those that move.
void KMeans::move_entries(Clustering& now, std::vector<Rgba> entries) const {
  constexpr size_t points_per_task = 1024;
  const EntrySearch all(entries);
  const size_t moving = now.entries.empty()
                            ? entries.size()
                            : std::inner_product(entries.begin(), entries.end(), now.entries.begin(),
                                                 size_t{0}, std::plus{}, std::not_equal_to{});
  const bool afresh =
      3 * moving > 2 * entries.size() ||
      all.has_opaque() != std::ranges::any_of(now.entries, [](Rgba entry) { return entry.a == 255; });
  const EntrySearch moved(entries, afresh ? &entries : &now.entries);
  const auto match_of = [&](Rgba point, ColorMatch old) {
    if (afresh) return all.nearest(point);
    const ColorMatch rival = moved.nearest(point);
    if (std::pair{rival.distance, rival.index} <= std::pair{old.distance, old.index}) return rival;
    return entries[old.index] == now.entries[old.index] ? old : all.nearest(point);
  };
  now.matches.resize(points.size());
  workers.for_each((points.size() + points_per_task - 1) / points_per_task, [&](size_t task) {
    const size_t end = std::min(points.size(), (task + 1) * points_per_task);
    for (size_t i = task * points_per_task; i < end; ++i)
      now.matches[i] = match_of(points[i].color, now.matches[i]);
  });
  now.entries = std::move(entries);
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

Clustering KMeans::refine(Clustering now, std::vector<Rgba> entries, int rounds) const {
  for (int round = 0; round == 0 || entries != now.entries; ++round) {
    move_entries(now, std::move(entries));
    entries = round == rounds ? now.entries : entries_at_means(*this, now);
  }
  now.squared_error = 0;
  for (size_t i = 0; i < points.size(); ++i) now.squared_error += points[i].count * now.matches[i].distance;
  return now;
}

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
    Clustering tried = problem.refine(best, entries_after_jump(problem, best, failures), rounds_after_jump);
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
  Clustering best = problem.refine({}, std::move(seeds), rounds);
  if (const int jumps = std::min(affordable - 24, 64); jumps > 0) {
    best = improved_by_jumps(problem, std::move(best), jumps);
    best = problem.refine(best, best.entries, rounds);
  }
  return {best.entries.begin() + std::ssize(fixed), best.entries.end()};
}

}  // namespace scanloom
