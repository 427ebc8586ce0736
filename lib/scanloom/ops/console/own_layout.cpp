#include "scanloom/ops/console/own_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace scanloom {
namespace {

class OwnLayout {
 public:
  OwnLayout(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules)
      : art_(art),
        coded_(coded),
        rules_(rules),
        size_(rules.target.palette_size()),
        clear_0_(has_clear_entry_0(coded, rules.target)),
        entries_(coded.given) {
    if (!entries_.empty()) return;
    for (const Rgba color : art.layout.palette.colors) entries_.push_back(rules.target.code_of(color));
  }

  ExactFit fit() {
    ExactFit fit = fit_all_blocks();
    if (!fit.kept_indices && !fit.warning) fit.warning = first_entry_warning();
    return fit;
  }

 private:
  ExactFit fit_all_blocks() {
    ExactFit fit{.kept_indices = true};
    // Of the blocks that have enough colours to tell a layout from chance.
    int64_t telling = 0;
    std::set<int> told;
    std::vector<uint32_t> strays;
    for (uint32_t block = 0; block < art_.blocks.size(); ++block) {
      const ByteView indices = art_.blocks[block];
      const int palette = palette_of(block);
      if (first_stray(block) < indices.size()) {
        strays.push_back(block);
      } else if (std::set(indices.begin(), indices.end()).size() > 2) {
        ++telling;
        told.insert(palette);
      }
      if (std::ssize(strays) > art_.blocks.size() / 8) return {};
      fit.blocks.palette_of.push_back(palette);
      for (const uint8_t index : indices) fit.blocks.indices.push_back(index % size_);
    }
    if (!strays.empty()) {
      if (told.size() < 2 || telling < 8 * std::ssize(strays)) return {};
      return {.warning = stray_warning(strays.front())};
    }
    const size_t used = fit.blocks.palette_of.empty() ? 1 : std::ranges::max(fit.blocks.palette_of) + 1;
    fit.blocks.palettes.resize(std::max(used, coded_.given.size() / size_));
    fit.fixed_entries = entries_;
    return fit;
  }

  /// For a layout of several runs that fails only because their first entries differ.
  [[nodiscard]] std::optional<std::string> first_entry_warning() const {
    std::set<int> runs;
    std::optional<BlockArt::Place> first;
    for (uint32_t block = 0; block < art_.blocks.size(); ++block) {
      const ByteView indices = art_.blocks[block];
      const int run = palette_of(block);
      if (std::ranges::any_of(indices, [&](int index) { return index % size_ != 0 && index / size_ != run; }))
        return std::nullopt;
      runs.insert(run);
      const size_t at = first_stray(block);
      if (!first && at < indices.size() && indices[at] % size_ == 0) first = art_.place_of(block, at);
    }
    if (!first || runs.size() < 2) return std::nullopt;
    return art_
        .error(*first, fmt::format("the {} shows entry 0 in place of the first of each {}, and this one "
                                   "differs, so the picture's own indices are not kept",
                                   rules_.target.system->title, size_))
        .hint("draw with the other entries")
        .what();
  }

  /// Whether the pixel shows the same through any sub-palette.
  [[nodiscard]] bool is_neutral(uint8_t index, ColorCode code) const {
    return index % size_ == 0 && (code == clear_code || rules_.target.shares_entry_0());
  }

  [[nodiscard]] int palette_of(uint32_t block) const {
    const ByteView indices = art_.blocks[block];
    for (size_t at = 0; at < indices.size(); ++at) {
      if (!is_neutral(indices[at], coded_.of(block)[at])) return indices[at] / size_;
    }
    return 0;
  }

  [[nodiscard]] size_t first_stray(uint32_t block) const {
    const ByteView indices = art_.blocks[block];
    const int palette = palette_of(block);
    const ColorCode entry_0 = clear_0_          ? clear_code
                              : rules_.backdrop ? rules_.target.code_of(*rules_.backdrop)
                                                : entries_[0];
    for (size_t at = 0; at < indices.size(); ++at) {
      const uint8_t index = indices[at];
      const ColorCode code = coded_.of(block)[at];
      const bool sound = is_neutral(index, code)
                             ? code == entry_0 || !rules_.target.shares_entry_0()
                             : index / size_ == palette && palette < rules_.most_palettes &&
                                   index < entries_.size() && entries_[index] == code;
      if (!sound) return at;
    }
    return indices.size();
  }

  [[nodiscard]] std::string stray_warning(uint32_t block) const {
    const size_t at = first_stray(block);
    const int first = palette_of(block) * size_;
    return art_
        .error(art_.place_of(block, at), fmt::format("index {} does not show as it is in a tile of indices "
                                                     "{} to {}, so the picture's own indices are not kept",
                                                     art_.blocks[block][at], first, first + size_ - 1))
        .hint(fmt::format("keep each tile to one of the first {} runs of {}", rules_.most_palettes, size_))
        .what();
  }

  const BlockArt& art_;
  const CodedBlocks& coded_;
  const FitRules& rules_;
  int size_;
  bool clear_0_;
  std::vector<ColorCode> entries_;
};

}  // namespace

ExactFit fit_by_own_layout(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules) {
  if (art.layout.kind != PixelKind::indexed || rules.target.has_shades()) return {};
  return OwnLayout(art, coded, rules).fit();
}

}  // namespace scanloom
