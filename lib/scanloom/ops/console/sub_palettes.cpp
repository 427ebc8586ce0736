#include "scanloom/ops/console/sub_palettes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "scanloom/base/text.hpp"
#include "scanloom/ops/console/own_layout.hpp"

namespace scanloom {
namespace {

constexpr std::string_view reduce_hint = "let --reduce choose the colours; --preview DIR marks the places";

/// The different sets of colours that the blocks have.
struct BlockSets {
  explicit BlockSets(const CodedBlocks& coded) {
    std::map<ColorSet, size_t> known;
    for (uint32_t block = 0; block < coded.codes.size() / coded.block_area; ++block) {
      ColorSet set(coded.of(block).begin(), coded.of(block).end());
      set.erase(std::unique(set.begin(), set.end()), set.end());
      std::ranges::sort(set);
      set.erase(std::unique(set.begin(), set.end()), set.end());
      const auto [entry, is_new] = known.try_emplace(set, sets.size());
      if (is_new) sets.push_back(std::move(set));
      of_block.push_back(entry->second);
    }
  }

  /// What is left of each for the other entries, when this colour is in entry 0.
  [[nodiscard]] std::vector<ColorSet> without(std::optional<ColorCode> entry_0) const {
    std::vector<ColorSet> rest = sets;
    for (ColorSet& set : rest) std::erase(set, entry_0);
    return rest;
  }

  std::vector<ColorSet> sets;
  std::vector<size_t> of_block;
};

/// Puts what does not fit into words.
struct MisfitWords {
  const BlockArt& art;
  const CodedBlocks& coded;
  const FitRules& rules;

  [[nodiscard]] std::string noun() const {
    const Size size = rules.target.block();
    if (rules.target.sprite) return fmt::format("{}x{} sprite", size.w, size.h);
    return size.w == console_tile_side ? "tile" : fmt::format("{}x{} attribute block", size.w, size.h);
  }

  /// As the art spells them, the commonest first.
  [[nodiscard]] std::string colors(uint32_t block, const ColorSet& set) const {
    const std::span<const ColorCode> codes = coded.of(block);
    const std::vector<Rgba> own = art.colors(block);
    ColorSet order = set;
    std::ranges::stable_sort(order, std::greater(),
                             [&](ColorCode code) { return std::ranges::count(codes, code); });
    std::vector<std::string> names;
    for (const ColorCode code : order) {
      const size_t at = std::ranges::find(codes, code) - codes.begin();
      const Point pixel = art.place_of(block, at).pixel;
      names.push_back(
          (code == clear_code ? "transparent" : color_text(own[at].with_alpha(255))) +
          (std::ranges::count(codes, code) == 1 ? fmt::format(" only at ({},{})", pixel.x, pixel.y) : ""));
    }
    return listed(names, std::min(rules.target.palette_size(), 16) + 4);
  }

  /// The first of the blocks is named in full, and a few more by their places.
  [[nodiscard]] Misfit of_blocks(std::vector<uint32_t> blocks, const std::string& first_fault,
                                 std::string_view advice) const {
    const BlockArt::Place first = art.place_of(blocks.front());
    std::string message = fmt::format("the {} here {}", noun(), first_fault);
    std::vector<std::string> others;
    for (const uint32_t block : std::span(blocks).subspan(1))
      others.push_back(others.size() < 5 ? art.name(art.place_of(block), art.pictures[first.picture].file)
                                         : "");
    if (!others.empty())
      message += fmt::format(". {} at {} not fit either", others.size() == 1 ? "The one" : "Those",
                             listed(others, 5) + (others.size() == 1 ? " does" : " do"));
    return {art.error(first, message).hint(fmt::format("{}, or {}", advice, reduce_hint)), std::move(blocks)};
  }
};

/// Gives each block one of the sub-palettes that hold its colours: the one with which most of its patterns
/// are known already. Returns the blocks that none holds.
std::vector<uint32_t> index_blocks(const CodedBlocks& coded, const FitRules& rules, bool clear_is_0,
                                   IndexedBlocks& indexed) {
  const Size block_size = rules.target.block();
  const Size pattern = rules.target.pattern();
  PatternTable known(pattern, 1, rules.may_flip);
  std::vector<uint32_t> homeless;
  Bytes indices(coded.block_area);
  for (uint32_t block = 0; block < coded.codes.size() / coded.block_area; ++block) {
    const std::span<const ColorCode> codes = coded.of(block);
    int most_known = -1;
    Bytes best(coded.block_area);
    indexed.palette_of.push_back(0);
    for (size_t number = 0; number < indexed.palettes.size(); ++number) {
      const SubPalette& palette = indexed.palettes[number];
      size_t at = 0;
      for (; at < codes.size(); ++at) {
        const auto found = std::ranges::find(palette, codes[at]);
        if (found == palette.end() && (codes[at] != clear_code || !clear_is_0)) break;
        indices[at] = found == palette.end() ? 0 : found - palette.begin();
      }
      if (at < codes.size()) continue;
      const auto count = static_cast<int>(
          std::ranges::count_if(patterns_of_block(indices, block_size, pattern),
                                [&](const Bytes& part) { return known.find(part).has_value(); }));
      if (count <= most_known) continue;
      most_known = count;
      best = indices;
      indexed.palette_of.back() = number;
    }
    if (most_known < 0) homeless.push_back(block);
    for (const Bytes& part : patterns_of_block(best, block_size, pattern)) known.add(part);
    indexed.indices.insert(indexed.indices.end(), best.begin(), best.end());
  }
  return homeless;
}

ExactFit fit_to_fixed(const MisfitWords& words, std::vector<SubPalette> palettes) {
  ExactFit fit{{std::move(palettes)}, std::nullopt, words.coded.given};
  if (words.rules.given.empty()) fit.fixed_entries = {0, 1, 2, 3};
  std::vector<uint32_t> homeless = index_blocks(words.coded, words.rules, /*clear_is_0=*/true, fit.blocks);
  if (homeless.empty()) return fit;
  const uint32_t block = homeless.front();
  const auto lacking_in = [&](const SubPalette& palette) {
    ColorSet lacking;
    for (const ColorCode code : words.coded.of(block)) {
      if (code != clear_code && std::ranges::count(palette, code) + std::ranges::count(lacking, code) == 0)
        lacking.push_back(code);
    }
    return lacking;
  };
  const auto nearest = std::ranges::min_element(
      fit.blocks.palettes, {}, [&](const SubPalette& palette) { return lacking_in(palette).size(); });
  const std::string fault =
      fmt::format("fits none of the {} of --palette: the nearest, number {}, lacks {}",
                  counted(std::ssize(fit.blocks.palettes), "sub-palette"),
                  nearest - fit.blocks.palettes.begin(), words.colors(block, lacking_in(*nearest)));
  fit.misfit = words.of_blocks(
      std::move(homeless), fault,
      fmt::format("each {} entries are a sub-palette{}; change them", words.rules.target.palette_size(),
                  words.rules.target.shares_entry_0() ? ", and the first of each shows entry 0" : ""));
  return fit;
}

/// Finds sub-palettes, and what entry 0 is to be.
class PaletteFinder {
 public:
  explicit PaletteFinder(const MisfitWords& words)
      : words_(words),
        rules_(words.rules),
        blocks_(words.coded),
        capacity_(rules_.target.palette_size() - (rules_.target.shares_entry_0() ? 1 : 0)) {}

  ExactFit fit() {
    const std::vector<std::optional<ColorCode>> choices = entry_0_choices();
    entry_0_ = choices.front();
    if (std::vector<uint32_t> overfull = overfull_blocks(); !overfull.empty())
      return fail_for_colors(std::move(overfull));
    PalettePacking best;
    for (const PackEffort effort : {PackEffort::glance, PackEffort::thorough}) {
      for (size_t i = 0; i < choices.size(); ++i) {
        if (effort == PackEffort::thorough && (best.uncovered == 0 || (rules_.reduce && i > 0))) break;
        PalettePacking packing =
            pack_palettes(blocks_.without(choices[i]), capacity_, rules_.most_palettes, effort);
        if (!best.palettes.empty() && std::pair(best.uncovered, best.palettes.size()) <=
                                          std::pair(packing.uncovered, packing.palettes.size()))
          continue;
        best = std::move(packing);
        entry_0_ = choices[i];
      }
    }
    ExactFit fit{{ordered(best)}};
    if (best.uncovered > 0) {
      fit.misfit = too_many_palettes(best);
    } else {
      index_blocks(words_.coded, rules_, /*clear_is_0=*/false, fit.blocks);
    }
    return fit;
  }

 private:
  /// A backdrop must be in every set that fills a sub-palette. Of those that are, the ones in most sets are
  /// tried.
  [[nodiscard]] std::vector<std::optional<ColorCode>> entry_0_choices() const {
    if (!rules_.target.shares_entry_0()) return {std::nullopt};
    if (has_clear_entry_0(words_.coded, rules_.target)) return {clear_code};
    if (rules_.backdrop) return {rules_.target.code_of(*rules_.backdrop)};
    // The full sets that a colour is in, all the sets, and its pixels.
    std::map<ColorCode, std::array<int64_t, 3>> merits;
    for (const ColorSet& set : blocks_.sets) {
      for (const ColorCode code : set) {
        merits[code][0] += std::ssize(set) == capacity_ + 1 ? 1 : 0;
        ++merits[code][1];
      }
    }
    std::vector<int64_t> pixels(clear_code);
    for (size_t at = 0; at < words_.coded.codes.size(); ++at)
      pixels[words_.coded.codes[at]] += words_.art.uses[at / words_.coded.block_area];
    std::vector<ColorCode> order;
    for (auto& [code, merit] : merits) {
      merit[2] = pixels[code];
      order.push_back(code);
    }
    std::ranges::stable_sort(order, std::greater(), [&](ColorCode code) { return merits[code]; });
    std::erase_if(order,
                  [&, most = merits[order.front()][0]](ColorCode code) { return merits[code][0] < most; });
    return {order.begin(), order.begin() + std::min<int64_t>(std::ssize(order), capacity_ <= 3 ? 8 : 3)};
  }

  [[nodiscard]] bool is_overfull(const ColorSet& set) const {
    return std::ssize(set) - std::ranges::count(set, entry_0_) > capacity_;
  }

  [[nodiscard]] std::vector<uint32_t> overfull_blocks() const {
    std::vector<uint32_t> overfull;
    for (uint32_t block = 0; block < blocks_.of_block.size(); ++block) {
      if (is_overfull(blocks_.sets[blocks_.of_block[block]])) overfull.push_back(block);
    }
    return overfull;
  }

  [[nodiscard]] ExactFit fail_for_colors(std::vector<uint32_t> overfull) const {
    ExactFit fit;
    if (rules_.reduce && overfull.size() * 4 <= blocks_.of_block.size()) {
      std::vector<ColorSet> sets = blocks_.without(entry_0_);
      std::erase_if(sets, [&](const ColorSet& set) { return is_overfull(set); });
      fit.blocks.palettes = ordered(pack_palettes(sets, capacity_, rules_.most_palettes, PackEffort::glance));
    }
    ColorSet set = blocks_.sets[blocks_.of_block[overfull.front()]];
    if (entry_0_ == clear_code) std::erase(set, clear_code);
    const std::string besides =
        !entry_0_                 ? ""
        : *entry_0_ == clear_code ? " besides transparency"
                                  : " besides the backdrop, " + color_text(rules_.target.color_of(*entry_0_));
    const std::string fault = fmt::format("has {} colours ({}), and a sub-palette holds {}{}", set.size(),
                                          words_.colors(overfull.front(), set), capacity_, besides);
    fit.misfit = words_.of_blocks(
        std::move(overfull), fault,
        rules_.target.sprite && !words_.coded.has_clear ? "name the key with --transparent" : "redraw it");
    return fit;
  }

  /// A Game Boy Color's or Master System's own entry 0 goes to transparency or the backdrop, where a
  /// sub-palette has them.
  [[nodiscard]] std::vector<SubPalette> ordered(const PalettePacking& packing) const {
    std::vector<SubPalette> palettes = packing.palettes;
    for (SubPalette& palette : palettes) {
      sort_light_to_dark(palette, 0, rules_.target);
      if (rules_.backdrop)
        std::ranges::stable_sort(
            palette, {}, [&](ColorCode code) { return code != rules_.target.code_of(*rules_.backdrop); });
      std::ranges::stable_sort(palette, {}, [](ColorCode code) { return code != clear_code; });
      if (entry_0_) palette.insert(palette.begin(), *entry_0_);
    }
    return palettes;
  }

  [[nodiscard]] std::string palettes_needed() const {
    constexpr int most_counted = 64;
    const std::vector<ColorSet> sets = blocks_.without(entry_0_);
    const int least = least_palettes(sets, capacity_);
    if (least > most_counted || rules_.reduce)
      return fmt::format("at least {}", std::max(least, rules_.most_palettes + 1));
    const PalettePacking packing = pack_palettes(sets, capacity_, most_counted, PackEffort::glance);
    return packing.uncovered > 0
               ? fmt::format("over {}", most_counted)
               : std::to_string(std::max<int64_t>(std::ssize(packing.palettes), rules_.most_palettes + 1));
  }

  [[nodiscard]] Misfit too_many_palettes(const PalettePacking& packing) const {
    const auto lacking = [&](uint32_t block) { return packing.lacking[blocks_.of_block[block]]; };
    std::vector<uint32_t> blocks(blocks_.of_block.size());
    std::iota(blocks.begin(), blocks.end(), 0);
    std::erase_if(blocks, [&](uint32_t block) { return lacking(block) == 0; });
    std::ranges::stable_sort(blocks, std::greater(), lacking);
    const BlockArt& art = words_.art;
    const std::string& file = art.pictures[art.first_use[blocks.front()].picture].file;
    std::vector<std::string> costly;
    costly.reserve(blocks.size());
    for (const uint32_t block : blocks)
      costly.push_back(costly.size() < 5 ? fmt::format("{} lacking {}", art.name(art.place_of(block), file),
                                                       counted(lacking(block), "colour"))
                                         : "");
    const std::string message = fmt::format(
        "{} needs {} sub-palettes, and there is room for {}{}. That leaves out the {}{} at {}",
        art.pictures.front().file == art.pictures.back().file ? "it" : "its bank", palettes_needed(),
        rules_.most_palettes, rules_.target.palette_base > 0 ? " above --palette-base" : "", words_.noun(),
        blocks.size() == 1 ? "" : "s", listed(costly, 5));
    return {Error(message).in(file).hint(
                fmt::format("redraw those in colours that go together elsewhere, or {}", reduce_hint)),
            std::move(blocks)};
  }

  const MisfitWords& words_;
  const FitRules& rules_;
  BlockSets blocks_;
  int capacity_;
  std::optional<ColorCode> entry_0_;
};

}  // namespace

void sort_light_to_dark(SubPalette& palette, size_t first, const ConsoleTarget& target) {
  std::ranges::sort(std::span(palette).subspan(first), std::greater(),
                    [&](ColorCode code) { return std::pair(brightness(target.color_of(code)), code); });
}

std::vector<SubPalette> fixed_sub_palettes(const CodedBlocks& coded, const FitRules& rules) {
  const ConsoleTarget& target = rules.target;
  if (coded.given.empty()) {
    // White is free for a sprite only through a palette that leaves out another shade.
    if (!target.has_shades() || (target.sprite && std::ranges::count(coded.codes, 0) > 0)) return {};
    return {{target.sprite ? clear_code : ColorCode{0}, 1, 2, 3}};
  }
  std::vector<SubPalette> palettes;
  for (auto first = coded.given.begin(); first != coded.given.end(); first += target.palette_size()) {
    SubPalette& palette = palettes.emplace_back(first, first + target.palette_size());
    if (!target.shares_entry_0()) continue;
    palette[0] = has_clear_entry_0(coded, target) ? clear_code
                 : rules.backdrop                 ? target.code_of(*rules.backdrop)
                                                  : coded.given[0];
  }
  return palettes;
}

ExactFit fit_exactly(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules) {
  if (coded.misfit) return {.misfit = coded.misfit};
  ExactFit own = fit_by_own_layout(art, coded, rules);
  if (own.kept_indices) return own;
  const MisfitWords words{art, coded, rules};
  std::vector<SubPalette> fixed = fixed_sub_palettes(coded, rules);
  ExactFit fit = fixed.empty() ? PaletteFinder(words).fit() : fit_to_fixed(words, std::move(fixed));
  fit.warning = std::move(own.warning);
  return fit;
}

}  // namespace scanloom
