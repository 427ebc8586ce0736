#include "scanloom/ops/console/fit_art.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "scanloom/base/text.hpp"
#include "scanloom/ops/console/merge_patterns.hpp"
#include "scanloom/ops/console/reduce_colors.hpp"
#include "scanloom/ops/palette/color_search.hpp"

namespace scanloom {
namespace {

TileBank bank_of_palettes(const std::vector<SubPalette>& palettes,
                          const std::vector<ColorCode>& fixed_entries, const CodedBlocks& coded,
                          const FitRules& rules) {
  const ConsoleTarget& target = rules.target;
  const ColorCode black = target.code_of({});
  const ColorCode backdrop = rules.backdrop        ? target.code_of(*rules.backdrop)
                             : target.has_shades() ? 0
                                                   : black;
  TileBank bank{{}, palettes, has_clear_entry_0(coded, target)};
  size_t at = 0;
  for (SubPalette& palette : bank.palettes) {
    palette.resize(target.palette_size(), black);
    for (ColorCode& code : palette) {
      if (at < fixed_entries.size()) code = fixed_entries[at];
      if (code == clear_code) code = backdrop;
      ++at;
    }
    if (rules.backdrop && target.shares_entry_0()) palette[0] = backdrop;
  }
  return bank;
}

/// The patterns of indexed blocks. A slot is one pattern's place in one block.
class PatternStore {
 public:
  PatternStore(const BlockArt& art, const FitRules& rules, const IndexedBlocks& indexed)
      : art_(art),
        rules_(rules),
        size_(rules.target.pattern()),
        across_(rules.target.block().w / size_.w),
        palette_of_(indexed.palette_of),
        table_(size_, 1, false) {
    for (uint32_t block = 0; block < art.blocks.size(); ++block) {
      const ByteView indices = ByteView(indexed.indices).subspan(block * art.block_area(), art.block_area());
      for (Bytes& part : patterns_of_block(indices, rules.target.block(), size_))
        slots_.push_back({std::move(part)});
    }
    number_patterns();
  }

  /// How many the bank would hold.
  [[nodiscard]] int64_t patterns() const { return rules_.keep_duplicates ? cells_ : table_.size(); }

  void merge(const TileBank& bank, int most, bool blends, Workers& workers) {
    std::vector<size_t> use_of_slot;
    const std::vector<Bytes> merged =
        merged_patterns(merge_problem(bank, use_of_slot), most, blends, workers);
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].cells > 0)
        slots_[i].indices = flipped_pixels(merged[use_of_slot[i]], size_, slots_[i].match.flips);
    }
    number_patterns();
  }

  [[nodiscard]] Misfit too_many(const TileBank& bank, int most, Workers& workers) const {
    const ConsoleTarget& target = rules_.target;
    const std::string file = file_with_most_patterns();
    const bool shared = art_.pictures.front().file != art_.pictures.back().file;
    const std::string needs = fmt::format(
        "{} {}{}, and there is room for {}{}", shared ? "it adds the most to a bank that needs" : "it needs",
        patterns(), target.sprite ? fmt::format(" sprites of {}x{}", size_.w, size_.h) : " tiles", most,
        target.tile_base > 0 ? " above --tile-base" : "");
    if (rules_.keep_duplicates)
      return {Error(needs).in(file).hint(fmt::format(
          "without --keep-duplicates it needs {} at most, and --reduce can merge those", table_.size()))};
    std::vector<size_t> use_of_slot;
    const std::vector<PatternMerge> merges = cheapest_merges(merge_problem(bank, use_of_slot), most, workers);
    std::vector<std::string> alike;
    std::vector<uint32_t> blocks;
    for (const PatternMerge& merge : merges) {
      blocks.push_back(block_of(first_slot_[merge.dropped]));
      if (alike.size() == 3) continue;
      const Bytes kept = flipped_pixels(table_[merge.kept.number], size_, merge.kept.flips);
      int differing = 0;
      for (size_t at = 0; at < kept.size(); ++at) differing += kept[at] != table_[merge.dropped][at] ? 1 : 0;
      alike.push_back(fmt::format("{} is {} from {}", art_.name(first_place_[merge.dropped], file),
                                  counted(differing, "pixel"),
                                  art_.name(first_place_[merge.kept.number], file)));
    }
    return {Error(fmt::format("{}. The most alike: {}", needs, join(alike, ", ")))
                .in(file)
                .hint("make such pairs equal, or let --reduce merge them; --preview DIR marks the places"),
            std::move(blocks)};
  }

  /// Fills in the bank's tiles, and the pictures.
  void store(FittedArt& fitted) const {
    int stored = 0;
    for (const BlockPicture& picture : art_.pictures) {
      Grid<std::optional<TileEntry>>& entries = fitted.pictures.emplace_back(cells_in(picture));
      for_each_cell(picture, [&](Point cell, size_t number) {
        const Slot& slot = slots_[number];
        const PatternTable::Match match =
            rules_.keep_duplicates ? PatternTable::Match{static_cast<uint32_t>(stored)} : slot.match;
        if (match.number == static_cast<uint32_t>(stored)) store_pattern(slot.indices, stored++, fitted.bank);
        entries[cell] = {static_cast<uint16_t>(first_tile(match.number)), palette_of_[block_of(number)],
                         (match.flips & 1) != 0, (match.flips & 2) != 0};
      });
    }
  }

  [[nodiscard]] std::vector<FitError> errors(const CodedBlocks& coded, const TileBank& bank) const {
    const Palette shown = shown_palette(rules_.target, bank);
    std::vector<FitError> of_slot(slots_.size());
    for (size_t number = 0; number < slots_.size(); ++number) {
      const uint32_t block = block_of(number);
      const std::vector<Rgba> wanted = wanted_colors(art_, block, rules_.target);
      const int part = static_cast<int>(number) % (across_ * across_);
      for (int i = 0; i < size_.area(); ++i) {
        const size_t at = (part / across_ * size_.h + i / size_.w) * across_ * size_.w +
                          part % across_ * size_.w + i % size_.w;
        const Rgba color =
            shown.colors[palette_of_[block] * rules_.target.palette_size() + slots_[number].indices[i]];
        const ColorCode code = coded.of(block)[at];
        if (code == clear_code && slots_[number].indices[i] == 0) continue;
        ++of_slot[number].pixels;
        of_slot[number].changed += code == clear_code || color != rules_.target.color_of(code) ? 1 : 0;
        of_slot[number].squared += color_distance(color.with_alpha(0), wanted[at].with_alpha(0));
      }
    }
    std::vector<FitError> found;
    for (const BlockPicture& picture : art_.pictures) {
      FitError& sum = found.emplace_back();
      for_each_cell(picture, [&](Point, size_t slot) { sum += of_slot[slot]; });
    }
    return found;
  }

 private:
  struct Slot {
    Bytes indices;
    PatternTable::Match match = {};
    int64_t cells = 0;
  };

  [[nodiscard]] uint32_t block_of(size_t slot) const { return slot / across_ / across_; }
  [[nodiscard]] Size cells_in(const BlockPicture& picture) const {
    return {picture.size.w / size_.w, picture.size.h / size_.h};
  }
  [[nodiscard]] int first_tile(uint32_t pattern) const {
    return rules_.target.sprite ? rules_.target.first_tile(static_cast<int>(pattern))
                                : static_cast<int>(pattern);
  }

  /// Calls `visit(cell, slot)` by rows.
  template <typename Visit>
  void for_each_cell(const BlockPicture& picture, const Visit& visit) const {
    const Size cells = cells_in(picture);
    const int shift = across_ - 1;
    for (int y = 0; y < cells.h; ++y) {
      for (int x = 0; x < cells.w; ++x) {
        const size_t block = picture.blocks[{x >> shift, y >> shift}];
        if (block != no_block) visit(Point{x, y}, (block * across_ + (y & shift)) * across_ + (x & shift));
      }
    }
  }

  void number_patterns() {
    table_ = PatternTable(size_, 1, rules_.may_flip);
    first_slot_.clear();
    first_place_.clear();
    cells_ = 0;
    for (Slot& slot : slots_) slot.cells = 0;
    for (uint32_t picture = 0; picture < art_.pictures.size(); ++picture) {
      for_each_cell(art_.pictures[picture], [&](Point cell, size_t number) {
        ++cells_;
        Slot& slot = slots_[number];
        if (slot.cells++ > 0) return;
        slot.match = table_.add(slot.indices);
        if (slot.match.number < first_slot_.size()) return;
        first_slot_.push_back(number);
        first_place_.push_back({picture, {cell.x * size_.w, cell.y * size_.h}});
      });
    }
  }

  [[nodiscard]] MergeProblem merge_problem(const TileBank& bank, std::vector<size_t>& use_of_slot) const {
    MergeProblem problem{table_, size_, {}, shown_palette(rules_.target, bank), rules_.target.palette_size()};
    std::map<std::pair<uint32_t, uint8_t>, size_t> known;
    use_of_slot.resize(slots_.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].cells == 0) continue;
      const PatternUse use{slots_[i].match.number, palette_of_[block_of(i)]};
      use_of_slot[i] = known.try_emplace({use.pattern, use.palette}, problem.uses.size()).first->second;
      if (use_of_slot[i] == problem.uses.size()) problem.uses.push_back(use);
      problem.uses[use_of_slot[i]].cells += slots_[i].cells;
    }
    return problem;
  }

  [[nodiscard]] std::string file_with_most_patterns() const {
    std::map<std::string_view, int> counts;
    for (const BlockArt::Place& place : first_place_) ++counts[art_.pictures[place.picture].file];
    return std::string(
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first);
  }

  void store_pattern(ByteView indices, int number, TileBank& bank) const {
    const ConsoleTarget& target = rules_.target;
    const int side = target.tile_side();
    const int columns = size_.w / side;
    const std::vector<Bytes> tiles = patterns_of_block(indices, size_, {side, side});
    for (int i = 0; i < std::ssize(tiles); ++i) {
      const size_t start =
          (first_tile(number) + target.tile_offset({i % columns, i / columns})) * tiles[i].size();
      bank.tiles.resize(std::max(bank.tiles.size(), start + tiles[i].size()));
      std::ranges::copy(tiles[i], &bank.tiles[start]);
    }
  }

  const BlockArt& art_;
  const FitRules& rules_;
  Size size_;
  /// How many patterns lie across a block, and down it: 1 or 2.
  int across_;
  const Bytes& palette_of_;
  std::vector<Slot> slots_;
  PatternTable table_;
  /// By pattern.
  std::vector<size_t> first_slot_;
  std::vector<BlockArt::Place> first_place_;
  int64_t cells_ = 0;
};

}  // namespace

FittedArt fit_art(const BlockArt& art, const FitRules& rules, Workers& workers) {
  const CodedBlocks coded = narrow_blocks(art, rules.target, rules.given);
  ExactFit exact = fit_exactly(art, coded, rules);
  if (exact.misfit && !rules.reduce) return {std::move(exact.misfit)};
  // Art that fits only because its colours merge is better served by choosing among them.
  const bool reduces = rules.reduce && (exact.misfit || (coded.merges && !exact.kept_indices));
  const IndexedBlocks indexed =
      reduces ? reduce_colors(art, coded, rules, exact.blocks.palettes, workers) : std::move(exact.blocks);
  FittedArt fitted{.bank = bank_of_palettes(indexed.palettes, exact.fixed_entries, coded, rules),
                   .kept_indices = exact.kept_indices};
  if (!reduces) fitted.warnings = coded.warnings;
  if (exact.warning) fitted.warnings.push_back(*exact.warning);
  if (const std::optional<std::string> warning = translucent_block_warning(art))
    fitted.warnings.push_back(*warning);

  PatternStore store(art, rules, indexed);
  const int most = rules.target.patterns_in(rules.most_tiles);
  const bool merges = store.patterns() > most;
  if (merges && (!rules.reduce || rules.keep_duplicates)) return {store.too_many(fitted.bank, most, workers)};
  if (merges) store.merge(fitted.bank, most, /*blends=*/reduces && coded.lossy, workers);
  store.store(fitted);
  if (reduces || merges) fitted.errors = store.errors(coded, fitted.bank);
  return fitted;
}

}  // namespace scanloom
