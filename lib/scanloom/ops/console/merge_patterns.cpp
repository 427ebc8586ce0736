#include "scanloom/ops/console/merge_patterns.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

SCANLOOM_VECTOR_KERNEL int32_t squared_byte_distance(const uint8_t* a, const uint8_t* b, size_t count) {
  int32_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto difference = static_cast<int16_t>(a[i] - b[i]);
    sum += difference * difference;
  }
  return sum;
}

/// A pattern's RGBA pixels, and the sum of each channel.
struct PatternLook {
  PatternLook() = default;
  PatternLook(const MergeProblem& problem, ByteView indices, int palette) {
    pixels.reserve(4 * indices.size());
    for (const uint8_t index : indices) {
      const Rgba own = problem.colors.colors[palette * problem.palette_size + index];
      const Rgba color = own.a == 0 ? clear_color : own;
      pixels.insert(pixels.end(), {color.r, color.g, color.b, color.a});
      sums = {sums[0] + color.r, sums[1] + color.g, sums[2] + color.b, sums[3] + color.a};
    }
  }

  Bytes pixels;
  std::array<int64_t, 4> sums = {};
};

/// The patterns that others may give way to, in every sub-palette.
class Codebook {
 public:
  struct Nearest {
    int64_t distance = std::numeric_limits<int64_t>::max();
    PatternTable::Match match = {};
  };

  Codebook(const MergeProblem& problem, const std::vector<Bytes>& patterns)
      : problem_(problem), looks_(problem.colors.size() / problem.palette_size), dropped_(patterns.size()) {
    for (int palette = 0; palette < std::ssize(looks_); ++palette) {
      for (const Bytes& pattern : patterns) looks_[palette].emplace_back(problem, pattern, palette);
    }
  }

  void drop(size_t number) { dropped_[number] = 1; }
  [[nodiscard]] bool is_dropped(size_t number) const { return dropped_[number] != 0; }

  [[nodiscard]] Nearest nearest(const PatternUse& use, size_t other_than = ~size_t{0}) const {
    const PatternLook own(problem_, problem_.patterns[use.pattern], use.palette);
    std::vector<Bytes> ways{own.pixels};
    for (FlipBits flips = 1; flips < problem_.patterns.flip_count(); ++flips)
      ways.push_back(flipped_pixels(own.pixels, problem_.size, flips));
    const int64_t area = problem_.size.area();
    Nearest best;
    int64_t bound = best.distance;
    for (uint32_t number = 0; number < dropped_.size(); ++number) {
      const PatternLook& other = looks_[use.palette][number];
      // The distance between the mean colours is no more than that between the pixels.
      int64_t apart = 0;
      for (size_t c = 0; c < 4; ++c) apart += (own.sums[c] - other.sums[c]) * (own.sums[c] - other.sums[c]);
      if (apart >= bound || is_dropped(number) || number == other_than) continue;
      for (size_t flips = 0; flips < ways.size(); ++flips) {
        const int64_t distance =
            squared_byte_distance(ways[flips].data(), other.pixels.data(), other.pixels.size());
        if (distance < best.distance) best = {distance, {number, static_cast<FlipBits>(flips)}};
      }
      bound = best.distance * area;
    }
    return best;
  }

 private:
  const MergeProblem& problem_;
  std::vector<std::vector<PatternLook>> looks_;
  Bytes dropped_;
};

/// Each pattern's commonest use, with the cells of all. Of too many, the commonest and an even spread of the
/// rest.
std::vector<PatternUse> merge_candidates(const MergeProblem& problem, int most) {
  std::vector<PatternUse> all(problem.patterns.size());
  std::vector<int64_t> cells(all.size());
  for (const PatternUse& use : problem.uses) {
    if (use.cells > all[use.pattern].cells) all[use.pattern] = use;
    cells[use.pattern] += use.cells;
  }
  for (PatternUse& use : all) use.cells = cells[use.pattern];
  const size_t count = std::max<size_t>(size_t{2} * most, (1 << 17) / problem.size.area());
  if (all.size() <= count) return all;
  std::ranges::stable_sort(all, std::greater(), &PatternUse::cells);
  const size_t common = count / 4;
  for (size_t i = 0; i < count - common; ++i)
    all[common + i] = all[common + i * (all.size() - common) / (count - common)];
  all.resize(count);
  return all;
}

std::vector<Bytes> pixels_of_uses(const MergeProblem& problem, const std::vector<PatternUse>& uses) {
  std::vector<Bytes> patterns;
  patterns.reserve(uses.size());
  for (const PatternUse& use : uses)
    patterns.emplace_back(problem.patterns[use.pattern].begin(), problem.patterns[use.pattern].end());
  return patterns;
}

/// Gives each pixel of a pattern the index that is nearest over all the uses that it stands for.
void move_to_middle(const MergeProblem& problem, const std::vector<size_t>& uses,
                    const std::vector<Codebook::Nearest>& chosen, Bytes& pattern) {
  if (uses.size() < 2) return;
  const size_t size = problem.palette_size;
  // By sub-palette: the cells, and the sum of what they want at each byte.
  std::vector<int64_t> cells(problem.colors.size() / size);
  std::vector<std::vector<int64_t>> wanted(cells.size());
  for (const size_t number : uses) {
    const PatternUse& use = problem.uses[number];
    const PatternLook look(
        problem, flipped_pixels(problem.patterns[use.pattern], problem.size, chosen[number].match.flips),
        use.palette);
    cells[use.palette] += use.cells;
    wanted[use.palette].resize(look.pixels.size());
    for (size_t at = 0; at < look.pixels.size(); ++at) wanted[use.palette][at] += use.cells * look.pixels[at];
  }
  Bytes every_index(size);
  std::iota(every_index.begin(), every_index.end(), 0);
  std::vector<int64_t> costs(pattern.size() * size);
  for (size_t palette = 0; palette < cells.size(); ++palette) {
    if (cells[palette] == 0) continue;
    const Bytes entries = PatternLook(problem, every_index, static_cast<int>(palette)).pixels;
    for (size_t at = 0; at < wanted[palette].size(); ++at) {
      for (size_t index = 0; index < size; ++index) {
        const int64_t value = entries[4 * index + at % 4];
        costs[at / 4 * size + index] += value * (cells[palette] * value - 2 * wanted[palette][at]);
      }
    }
  }
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::span<const int64_t> own = std::span(costs).subspan(at * size, size);
    const auto least = std::ranges::min_element(own);
    if (*least < own[pattern[at]]) pattern[at] = least - own.begin();
  }
}

/// Drops the candidate that costs least, again and again. The one that stands in for it takes over its cells.
std::vector<PatternMerge> drop_cheapest(const MergeProblem& problem, std::vector<PatternUse>& candidates,
                                        int most, Workers& workers) {
  Codebook book(problem, pixels_of_uses(problem, candidates));
  std::vector<Codebook::Nearest> nearest(candidates.size());
  workers.for_each(candidates.size(), [&](size_t i) { nearest[i] = book.nearest(candidates[i], i); });
  // Of equals, the later pattern goes first.
  using Entry = std::pair<int64_t, size_t>;
  std::priority_queue<Entry> queue;
  const auto entry_of = [&](size_t i) { return Entry{-nearest[i].distance * candidates[i].cells, i}; };
  for (size_t i = 0; i < candidates.size(); ++i) queue.push(entry_of(i));
  std::vector<PatternMerge> merges;
  while (std::ssize(queue) > most) {
    const Entry top = queue.top();
    const size_t i = top.second;
    queue.pop();
    if (book.is_dropped(nearest[i].match.number)) nearest[i] = book.nearest(candidates[i], i);
    if (entry_of(i) != top) {
      queue.push(entry_of(i));
      continue;
    }
    book.drop(i);
    PatternUse& kept = candidates[nearest[i].match.number];
    kept.cells += std::exchange(candidates[i].cells, 0);
    merges.push_back({candidates[i].pattern, {kept.pattern, nearest[i].match.flips}});
  }
  std::erase_if(candidates, [](const PatternUse& use) { return use.cells == 0; });
  return merges;
}

}  // namespace

std::vector<PatternMerge> cheapest_merges(const MergeProblem& problem, int most, Workers& workers) {
  std::vector<PatternUse> candidates = merge_candidates(problem, most);
  return drop_cheapest(problem, candidates, most, workers);
}

std::vector<Bytes> merged_patterns(const MergeProblem& problem, int most, bool blends, Workers& workers) {
  std::vector<PatternUse> kept = merge_candidates(problem, most);
  drop_cheapest(problem, kept, most, workers);
  std::vector<Bytes> patterns = pixels_of_uses(problem, kept);
  std::vector<Codebook::Nearest> chosen(problem.uses.size());
  for (int round = blends && problem.uses.size() <= 1 << 13 ? 3 : 1; round > 0; --round) {
    const Codebook book(problem, patterns);
    workers.for_each(chosen.size(), [&](size_t use) { chosen[use] = book.nearest(problem.uses[use]); });
    if (!blends) break;
    std::vector<std::vector<size_t>> uses_of(patterns.size());
    for (size_t use = 0; use < chosen.size(); ++use) uses_of[chosen[use].match.number].push_back(use);
    workers.for_each(patterns.size(), [&](size_t number) {
      move_to_middle(problem, uses_of[number], chosen, patterns[number]);
    });
  }
  std::vector<Bytes> shown;
  shown.reserve(chosen.size());
  for (const Codebook::Nearest& one : chosen)
    shown.push_back(flipped_pixels(patterns[one.match.number], problem.size, one.match.flips));
  return shown;
}

}  // namespace scanloom
