#include "scanloom/ops/console/pack_palettes.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/random.hpp"

namespace scanloom {
namespace {

/// In looks at a set. The first is for each sub-palette that might be saved.
constexpr int64_t glance_steps = 600'000;
constexpr int64_t thorough_steps = 60'000'000;

int shared_colors(const ColorSet& a, const ColorSet& b) {
  int count = 0;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const ColorCode ours = *x;
    count += ours == *y ? 1 : 0;
    if (ours <= *y) ++x;
    if (*y <= ours) ++y;
  }
  return count;
}

int colors_lacking(const ColorSet& set, const ColorSet& palette) {
  return static_cast<int>(set.size()) - shared_colors(set, palette);
}

ColorSet united_colors(const ColorSet& a, const ColorSet& b) {
  ColorSet both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// The sets that lie inside no other, largest first, with the colours numbered from 0.
struct PackProblem {
  PackProblem(const std::vector<ColorSet>& all, int palette_capacity) : capacity(palette_capacity) {
    for (const ColorSet& set : all) codes.insert(codes.end(), set.begin(), set.end());
    std::ranges::sort(codes);
    codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
    sets_with.resize(codes.size());
    std::vector<ColorSet> by_size = all;
    std::ranges::stable_sort(by_size, std::greater(), [](const ColorSet& set) { return set.size(); });
    for (ColorSet& set : by_size) {
      for (ColorCode& color : set)
        color = static_cast<ColorCode>(std::ranges::lower_bound(codes, color) - codes.begin());
      if (set.empty() || lies_inside_another(set)) continue;
      for (const ColorCode color : set) sets_with[color].push_back(static_cast<int>(sets.size()));
      sets.push_back(std::move(set));
    }
  }

  /// Missing one only costs time, so the look is kept short.
  [[nodiscard]] bool lies_inside_another(const ColorSet& set) const {
    const std::vector<int>& others =
        sets_with[std::ranges::min(set, {}, [&](ColorCode color) { return sets_with[color].size(); })];
    return std::ranges::any_of(std::span(others).first(std::min<size_t>(others.size(), 256)),
                               [&](int other) { return colors_lacking(set, sets[other]) == 0; });
  }

  /// By the count of colours, and by sets of which no two go together.
  [[nodiscard]] int lower_bound() const {
    constexpr size_t most_compared = 256;
    std::vector<const ColorSet*> apart;
    for (const ColorSet& set : sets) {
      const auto clashes = [&](const ColorSet* other) {
        return std::ssize(*other) + colors_lacking(set, *other) > capacity;
      };
      if (apart.size() < most_compared && std::ranges::all_of(apart, clashes)) apart.push_back(&set);
    }
    return std::max(
        {1, static_cast<int>(apart.size()), (static_cast<int>(codes.size()) + capacity - 1) / capacity});
  }

  /// Each set joins the sub-palette that it adds least to. Those that would need one past `most` are left
  /// out.
  [[nodiscard]] std::vector<ColorSet> greedy(int most, bool& whole) const {
    std::vector<ColorSet> palettes;
    for (const ColorSet& set : sets) {
      ColorSet* best = nullptr;
      int least = capacity + 1;
      for (ColorSet& palette : palettes) {
        const int added = colors_lacking(set, palette);
        if (added >= least || std::ssize(palette) + added > capacity) continue;
        best = &palette;
        least = added;
      }
      if (best == nullptr && std::ssize(palettes) < most) best = &palettes.emplace_back();
      if (best != nullptr) *best = united_colors(*best, set);
      whole = whole && best != nullptr;
    }
    return palettes;
  }

  int capacity;
  std::vector<ColorCode> codes;
  std::vector<ColorSet> sets;
  /// By colour.
  std::vector<std::vector<int>> sets_with;
};

/// A move swaps a colour that an uncovered set lacks into a sub-palette. A set costs more the more its
/// nearest sub-palette lacks, worse moves are sometimes taken, and sets that stay uncovered gain weight.
class PaletteSearch {
 public:
  PaletteSearch(const PackProblem& problem, std::vector<ColorSet> start)
      : problem_(problem),
        palettes_(std::move(start)),
        count_(palettes_.size()),
        best_(palettes_),
        random_(count_) {
    for (const ColorSet& set : problem.sets) {
      for (const ColorSet& palette : palettes_)
        lacks_.push_back(static_cast<uint8_t>(colors_lacking(set, palette)));
      states_.emplace_back();
      set_nearest(static_cast<int>(states_.size()) - 1, nearest_of(static_cast<int>(states_.size()) - 1));
    }
    fewest_uncovered_ = uncovered_.size();
  }

  /// Whether it covered every set.
  bool run(int64_t steps) {
    for (int64_t move = 1; !uncovered_.empty() && steps_ < steps; ++move) {
      try_a_move();
      if (move % moves_a_round == 0) reweigh(move / moves_a_round);
      if (uncovered_.size() >= fewest_uncovered_) continue;
      fewest_uncovered_ = uncovered_.size();
      best_ = palettes_;
    }
    return uncovered_.empty();
  }

  [[nodiscard]] const std::vector<ColorSet>& best() const { return best_; }

 private:
  static constexpr int base_weight = 16;
  static constexpr int palettes_tried = 3;
  static constexpr int moves_a_round = 32;
  static constexpr int rounds_remembered = 256;

  struct SetState {
    /// What its nearest sub-palette lacks.
    int nearest = 0;
    int weight = base_weight;
    /// In `uncovered_`.
    size_t position = 0;
  };

  static int cost_of_lacking(int colors) { return colors == 0 ? 0 : 2 + colors; }

  [[nodiscard]] int nearest_of(int set) const {
    return std::ranges::min(std::span(lacks_).subspan(set * count_, count_));
  }

  void set_nearest(int set, int nearest) {
    SetState& state = states_[set];
    if (state.nearest == 0 && nearest > 0) {
      state.position = uncovered_.size();
      uncovered_.push_back(set);
    } else if (state.nearest > 0 && nearest == 0) {
      states_[uncovered_.back()].position = state.position;
      uncovered_[state.position] = uncovered_.back();
      uncovered_.pop_back();
    }
    state.nearest = nearest;
  }

  /// Counts a colour in or out of a sub-palette, and returns how the cost changes.
  int64_t shift(size_t palette, ColorCode color, bool adds) {
    int64_t change = 0;
    for (const int set : problem_.sets_with[color]) {
      uint8_t& lack = lacks_[set * count_ + palette];
      const int before = states_[set].nearest;
      const bool matters = lack == before;
      lack += adds ? -1 : 1;
      if (!matters) continue;
      const int after = adds ? lack : nearest_of(set);
      change += int64_t{states_[set].weight} * (cost_of_lacking(after) - cost_of_lacking(before));
      set_nearest(set, after);
    }
    steps_ += 8 + std::ssize(problem_.sets_with[color]);
    return change;
  }

  ColorCode random_color(const ColorSet& from, const ColorSet& not_in) {
    size_t at = random_.below(from.size());
    while (std::ranges::binary_search(not_in, from[at])) at = (at + 1) % from.size();
    return from[at];
  }

  void try_a_move() {
    const int set = uncovered_[random_.below(uncovered_.size())];
    size_t chosen = random_.below(count_);
    for (int i = 1; i < palettes_tried; ++i) {
      const size_t other = random_.below(count_);
      if (lacks_[set * count_ + other] < lacks_[set * count_ + chosen]) chosen = other;
    }
    ColorSet& palette = palettes_[chosen];
    const ColorCode added = random_color(problem_.sets[set], palette);
    int64_t change = shift(chosen, added, true);
    if (std::ssize(palette) == problem_.capacity) {
      const ColorCode removed = random_color(palette, problem_.sets[set]);
      change += shift(chosen, removed, false);
      // Each further step uphill is half as likely to be taken.
      if (change > int64_t{base_weight / 2} * std::countr_zero(random_.next())) {
        shift(chosen, removed, true);
        shift(chosen, added, false);
        return;
      }
      std::erase(palette, removed);
    }
    palette.insert(std::ranges::lower_bound(palette, added), added);
  }

  void reweigh(int64_t round) {
    for (const int set : uncovered_) states_[set].weight += 1;
    steps_ += std::ssize(uncovered_);
    if (round % rounds_remembered != 0) return;
    for (SetState& state : states_) state.weight = (state.weight + base_weight) / 2;
  }

  const PackProblem& problem_;
  std::vector<ColorSet> palettes_;
  size_t count_;
  /// For each set, what each sub-palette lacks of it.
  Bytes lacks_;
  std::vector<SetState> states_;
  std::vector<int> uncovered_;
  std::vector<ColorSet> best_;
  size_t fewest_uncovered_ = 0;
  int64_t steps_ = 0;
  Random random_;
};

void drop_least_needed_palette(const PackProblem& problem, std::vector<ColorSet>& palettes) {
  std::vector<int> only_home(palettes.size());
  for (const ColorSet& set : problem.sets) {
    const auto holds = [&](const ColorSet& palette) { return std::ranges::includes(palette, set); };
    if (std::ranges::count_if(palettes, holds) == 1)
      ++only_home[std::ranges::find_if(palettes, holds) - palettes.begin()];
  }
  palettes.erase(palettes.begin() + (std::ranges::min_element(only_home) - only_home.begin()));
}

/// Leaves in each sub-palette only the colours of the sets that it is the first to hold.
PalettePacking tidied_packing(const std::vector<ColorSet>& sets, const std::vector<ColorSet>& palettes) {
  PalettePacking packing;
  std::map<size_t, size_t> renumbered;
  for (const ColorSet& set : sets) {
    const auto home = std::ranges::min_element(
        palettes, {}, [&](const ColorSet& palette) { return colors_lacking(set, palette); });
    const int lacking = packing.lacking.emplace_back(set.empty() ? 0 : colors_lacking(set, *home));
    packing.uncovered += lacking > 0 ? 1 : 0;
    if (set.empty() || lacking > 0) continue;
    const auto [entry, is_new] = renumbered.try_emplace(home - palettes.begin(), packing.palettes.size());
    if (is_new) packing.palettes.emplace_back();
    packing.palettes[entry->second] = united_colors(packing.palettes[entry->second], set);
  }
  if (packing.palettes.empty()) packing.palettes.emplace_back();
  return packing;
}

}  // namespace

PalettePacking pack_palettes(const std::vector<ColorSet>& sets, int capacity, int most, PackEffort effort) {
  const PackProblem problem(sets, capacity);
  const int least = problem.lower_bound();
  bool whole = true;
  std::vector<ColorSet> palettes = problem.greedy(most, whole);
  if (!whole) {
    PaletteSearch search(problem, palettes);
    whole = search.run(effort == PackEffort::thorough && least <= most ? thorough_steps : glance_steps);
    palettes = search.best();
  }
  while (whole && std::ssize(palettes) > least) {
    std::vector<ColorSet> fewer = palettes;
    drop_least_needed_palette(problem, fewer);
    PaletteSearch search(problem, std::move(fewer));
    if (!search.run(glance_steps)) break;
    palettes = search.best();
  }
  for (ColorSet& palette : palettes) {
    for (ColorCode& color : palette) color = problem.codes[color];
  }
  return tidied_packing(sets, palettes);
}

int least_palettes(const std::vector<ColorSet>& sets, int capacity) {
  return PackProblem(sets, capacity).lower_bound();
}

}  // namespace scanloom
