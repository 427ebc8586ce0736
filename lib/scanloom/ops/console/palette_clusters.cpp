#include "scanloom/ops/console/palette_clusters.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "scanloom/base/platform.hpp"
#include "scanloom/base/random.hpp"
#include "scanloom/ops/palette/color_search.hpp"

namespace scanloom {
namespace {

constexpr size_t cluster_lanes = 8;
constexpr size_t cluster_run = 64;
/// In looks at an entry from a colour. It bounds the trials after the first fit.
constexpr int64_t cluster_trial_work = 330'000'000;

/// Gives each colour 256 x (its least squared distance, less its own squared length) + that entry's index,
/// and returns the sum over the pixels of the first part. `count` is a multiple of the lanes, and at most a
/// run.
SCANLOOM_VECTOR_KERNEL int32_t rank_cluster_entries(const int32_t* red, const int32_t* green,
                                                    const int32_t* blue, const int32_t* pixels, size_t count,
                                                    std::span<const Rgba> entries,
                                                    int32_t* __restrict ranks) {
  count = count / cluster_lanes * cluster_lanes;
  for (size_t i = 0; i < count; ++i) ranks[i] = std::numeric_limits<int32_t>::max();
  for (size_t index = 0; index < entries.size(); ++index) {
    const int32_t r = entries[index].r;
    const int32_t g = entries[index].g;
    const int32_t b = entries[index].b;
    const int32_t base = 256 * (r * r + g * g + b * b) + static_cast<int32_t>(index);
    for (size_t i = 0; i < count; ++i)
      ranks[i] = std::min(ranks[i], base - 512 * (red[i] * r + green[i] * g + blue[i] * b));
  }
  int32_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum += (ranks[i] >> 8) * pixels[i];
  return sum;
}

/// Of one use. `ranks` receives those of the block's colours, when it is given.
int64_t block_error(const BlockColors& colors, size_t number, const ClusterPalette& palette,
                    int32_t* ranks = nullptr) {
  const BlockColors::Block& block = colors.blocks[number];
  std::array<int32_t, cluster_run> unwanted;
  int64_t error = block.energy;
  for (size_t done = 0; done < block.count; done += cluster_run) {
    const size_t at = block.first + done;
    error += rank_cluster_entries(&colors.red[at], &colors.green[at], &colors.blue[at], &colors.pixels[at],
                                  std::min(cluster_run, block.count - done), palette,
                                  ranks == nullptr ? unwanted.data() : ranks + done);
  }
  return error;
}

/// What the pixels that take one entry add up to.
struct EntrySums {
  int64_t pixels = 0;
  std::array<int64_t, 3> color = {};
  int64_t error = 0;
  /// The colour that has the most of that error.
  int64_t worst_error = 0;
  Rgba worst = {};

  void add(const EntrySums& other) {
    pixels += other.pixels;
    for (size_t c = 0; c < 3; ++c) color[c] += other.color[c];
  }
  [[nodiscard]] Rgba mean() const {
    const auto channel = [&](size_t c) {
      return static_cast<uint8_t>((2 * color[c] + pixels) / (2 * pixels));
    };
    return {channel(0), channel(1), channel(2)};
  }
};

class BlockClustering {
 public:
  BlockClustering(const BlockColors& colors, const ClusterRules& rules, Workers& workers,
                  std::vector<ClusterPalette> start)
      : colors_(&colors),
        rules_(&rules),
        workers_(&workers),
        palettes_(std::move(start)),
        blocks_(colors.blocks.size()),
        ranks_(colors.red.size()) {
    assign(true);
  }

  [[nodiscard]] int64_t error() const { return error_; }
  [[nodiscard]] int64_t work() const { return work_; }
  [[nodiscard]] const std::vector<ClusterPalette>& palettes() const { return palettes_; }

  /// Each round moves the entries three times and the blocks once.
  void settle(int rounds) {
    for (int step = 1; step <= 3 * rounds; ++step) {
      move_entries();
      assign(step % 3 == 0);
    }
  }

  /// From one colour, first to all the sub-palettes and then to all their entries.
  void grow() {
    while (std::ssize(palettes_) < rules_->palettes) {
      palettes_.push_back(palettes_.back());
      fit_to_block(palettes_.size() - 1, worst_block_of(worst_palette()));
      settle(1);
    }
    while (std::ssize(palettes_[0]) < rules_->entries) {
      const size_t size = std::min<size_t>(palettes_[0].size() * 5 / 4 + 1, rules_->entries);
      for (size_t number = 0; number < palettes_.size(); ++number) {
        while (palettes_[number].size() < size) palettes_[number].push_back(take_worst_color(number));
      }
      assign(false);
      settle(1);
    }
  }

  /// In each sub-palette, joins the two entries that are most alike, when the freed one would do more good
  /// elsewhere.
  void move_spare_entries() {
    for (size_t number = 0; number < palettes_.size(); ++number) {
      ClusterPalette& palette = palettes_[number];
      std::vector<EntrySums>& sums = sums_[number];
      std::pair<double, size_t> cheapest{std::numeric_limits<double>::max(), 0};
      for (size_t a = first_own(); a < palette.size(); ++a) {
        for (size_t b = 0; b < a; ++b) {
          const auto mass = static_cast<double>(sums[a].pixels) * static_cast<double>(sums[b].pixels) /
                            static_cast<double>(sums[a].pixels + sums[b].pixels + 1);
          cheapest = std::min(cheapest, {mass * color_distance(palette[a], palette[b]),
                                         b < first_own() || sums[a].pixels < sums[b].pixels ? a : b});
        }
      }
      if (2 * cheapest.first < static_cast<double>(std::ranges::max(sums, {}, &EntrySums::error).error))
        palette[cheapest.second] = take_worst_color(number);
    }
    assign(false);
  }

  /// Starts a sub-palette afresh on a badly shown block: the least needed one or, by chance, any.
  void move_spare_palette(Random& random) {
    std::vector<int64_t> loss(palettes_.size());
    for (const BlockState& block : blocks_) loss[block.palette] += block.loss;
    const size_t spare =
        random.below(2) == 0 ? std::ranges::min_element(loss) - loss.begin() : random.below(loss.size());
    auto left = static_cast<int64_t>(random.below(error_));
    size_t block = 0;
    while ((left -= blocks_[block].error) >= 0) ++block;
    fit_to_block(spare, block);
  }

  /// From now on entries are colours that the hardware has.
  void snap() {
    snaps_ = true;
    for (ClusterPalette& palette : palettes_)
      std::ranges::transform(palette, palette.begin(), [&](Rgba color) { return snapped(color); });
    assign(true);
  }

 private:
  struct BlockState {
    size_t palette = 0;
    /// Of all its uses; and how much more that would be on the next best sub-palette.
    int64_t error = 0;
    int64_t loss = 0;
  };

  [[nodiscard]] size_t first_own() const { return rules_->shares_first ? 1 : 0; }
  [[nodiscard]] Rgba snapped(Rgba color) const {
    return snaps_ ? rules_->target.color_of(rules_->target.nearest_code(color)) : color;
  }

  void choose_palette(size_t block) {
    int64_t least = std::numeric_limits<int64_t>::max();
    int64_t second = least;
    for (size_t number = 0; number < palettes_.size(); ++number) {
      const int64_t error = block_error(*colors_, block, palettes_[number]);
      second = std::min(second, std::max(least, error));
      if (error < least) blocks_[block].palette = number;
      least = std::min(least, error);
    }
    blocks_[block].loss = (second - least) * colors_->blocks[block].uses;
  }

  void assign(bool blocks_move) {
    constexpr size_t chunk = 64;
    blocks_move = blocks_move && palettes_.size() > 1;
    workers_->for_each((blocks_.size() + chunk - 1) / chunk, [&](size_t part) {
      for (size_t block = part * chunk; block < std::min(blocks_.size(), (part + 1) * chunk); ++block) {
        if (blocks_move) choose_palette(block);
        const BlockColors::Block& own = colors_->blocks[block];
        blocks_[block].error = own.uses * block_error(*colors_, block, palettes_[blocks_[block].palette],
                                                      ranks_.data() + own.first);
      }
    });
    // Adding a colour to the sums costs about as much as a look at 24 entries.
    work_ += std::ssize(ranks_) *
             (24 + (2 + std::ssize(palettes_[0])) * (blocks_move ? 1 + std::ssize(palettes_) : 1));
    sums_.assign(palettes_.size(), std::vector<EntrySums>(palettes_[0].size()));
    error_ = 0;
    for (size_t block = 0; block < blocks_.size(); ++block) {
      error_ += blocks_[block].error;
      add_up(block, sums_[blocks_[block].palette]);
    }
  }

  void add_up(size_t number, std::vector<EntrySums>& sums) const {
    const BlockColors::Block& block = colors_->blocks[number];
    for (size_t i = block.first; i < block.first + block.count; ++i) {
      const int32_t r = colors_->red[i];
      const int32_t g = colors_->green[i];
      const int32_t b = colors_->blue[i];
      const int64_t pixels = colors_->pixels[i] * block.uses;
      const int64_t error = pixels * ((ranks_[i] >> 8) + r * r + g * g + b * b);
      EntrySums& sum = sums[ranks_[i] & 255];
      sum.add({pixels, {pixels * r, pixels * g, pixels * b}});
      sum.error += error;
      if (error <= sum.worst_error) continue;
      sum.worst_error = error;
      sum.worst = {static_cast<uint8_t>(r), static_cast<uint8_t>(g), static_cast<uint8_t>(b)};
    }
  }

  void move_entries() {
    EntrySums shared;
    for (const std::vector<EntrySums>& sums : sums_) shared.add(sums[0]);
    for (size_t number = 0; number < palettes_.size(); ++number) {
      for (size_t index = rules_->first ? 1 : 0; index < palettes_[number].size(); ++index) {
        const EntrySums& sum = index < first_own() ? shared : sums_[number][index];
        if (sum.pixels > 0) palettes_[number][index] = snapped(sum.mean());
      }
    }
  }

  /// The worst colour of the entry that has the most error, which is then passed over.
  Rgba take_worst_color(size_t palette) {
    EntrySums& worst = *std::ranges::max_element(sums_[palette], {}, &EntrySums::error);
    worst.error = 0;
    return snapped(worst.worst);
  }

  [[nodiscard]] size_t worst_palette() const {
    std::vector<int64_t> errors(palettes_.size());
    for (const BlockState& block : blocks_) errors[block.palette] += block.error;
    return std::ranges::max_element(errors) - errors.begin();
  }

  [[nodiscard]] size_t worst_block_of(size_t palette) const {
    return std::ranges::max_element(
               blocks_, {},
               [&](const BlockState& block) { return block.palette == palette ? block.error : -1; }) -
           blocks_.begin();
  }

  /// Makes a sub-palette a copy of the block's, with the entries that the block takes moved to its colours.
  void fit_to_block(size_t number, size_t block) {
    palettes_[number] = palettes_[blocks_[block].palette];
    std::vector<EntrySums> sums(palettes_[number].size());
    add_up(block, sums);
    for (size_t index = first_own(); index < sums.size(); ++index) {
      if (sums[index].pixels > 0) palettes_[number][index] = snapped(sums[index].mean());
    }
    assign(true);
  }

  const BlockColors* colors_;
  const ClusterRules* rules_;
  Workers* workers_;
  std::vector<ClusterPalette> palettes_;
  std::vector<BlockState> blocks_;
  std::vector<int32_t> ranks_;
  std::vector<std::vector<EntrySums>> sums_;
  int64_t error_ = 0;
  int64_t work_ = 0;
  bool snaps_ = false;
};

/// Tries one change after another, and keeps those that help.
void improve_clustering(BlockClustering& best, int64_t work, Random& random) {
  constexpr int most_trials = 400;
  for (int trial = 0; trial < most_trials && work > 0 && best.error() > 0; ++trial) {
    BlockClustering changed = best;
    if (trial % 2 == 1 && best.palettes().size() > 1) {
      changed.move_spare_palette(random);
      changed.settle(1);
    }
    changed.move_spare_entries();
    changed.settle(1);
    // A change that is nearly as good may need longer to pay.
    for (int more = 0;
         more < 2 && changed.error() >= best.error() && changed.error() < best.error() + best.error() / 32;
         ++more)
      changed.settle(1);
    work -= changed.work() - best.work();
    if (changed.error() < best.error()) best = std::move(changed);
  }
}

}  // namespace

void BlockColors::add(std::vector<Rgba> colors, int64_t uses) {
  std::erase_if(colors, [](Rgba color) { return color.a < 128; });
  std::ranges::sort(colors, {}, [](Rgba color) { return color.packed(); });
  Block block{red.size(), 0, uses};
  const auto push = [&](Rgba color, int count) {
    red.push_back(color.r);
    green.push_back(color.g);
    blue.push_back(color.b);
    pixels.push_back(count);
    ++block.count;
  };
  for (size_t i = 0; i < colors.size(); ++i) {
    if (i == 0 || colors[i] != colors[i - 1]) push(colors[i], 0);
    ++pixels.back();
    block.energy += color_dot(colors[i].with_alpha(0), colors[i]);
  }
  while (block.count % cluster_lanes != 0) push({}, 0);
  blocks.push_back(block);
}

std::vector<ClusterPalette> cluster_palettes(const BlockColors& colors, const ClusterRules& rules,
                                             const std::vector<ClusterPalette>& seed, Workers& workers) {
  ClusterPalette start{rules.first.value_or(Rgba{})};
  if (rules.shares_first) start.push_back({255, 255, 255});
  BlockClustering best(colors, rules, workers, {start});
  best.settle(1);
  best.grow();
  Random random(1);
  improve_clustering(best, cluster_trial_work / 2, random);
  best.snap();
  if (!seed.empty()) {
    std::vector<ClusterPalette> padded = seed;
    padded.resize(rules.palettes, seed.back());
    for (ClusterPalette& palette : padded)
      palette.resize(rules.entries, palette.empty() ? Rgba{} : palette.back());
    BlockClustering seeded(colors, rules, workers, std::move(padded));
    seeded.snap();
    improve_clustering(seeded, cluster_trial_work / 4, random);
    best.settle(1);
    if (seeded.error() <= best.error()) best = std::move(seeded);
  }
  improve_clustering(best, cluster_trial_work / 2, random);
  return best.palettes();
}

size_t best_palette_for(const BlockColors& colors, size_t block,
                        const std::vector<ClusterPalette>& palettes) {
  std::pair<int64_t, size_t> best{std::numeric_limits<int64_t>::max(), 0};
  for (size_t number = 0; number < palettes.size(); ++number)
    best = std::min(best, {block_error(colors, block, palettes[number]), number});
  return best.second;
}

}  // namespace scanloom
