#include "scanloom/ops/console/reduce_colors.hpp"

#include <algorithm>
#include <deque>

#include "scanloom/ops/console/palette_clusters.hpp"

namespace scanloom {
namespace {

/// The sub-palettes are found from a sample of this many pixels.
constexpr size_t most_sampled_pixels = 1 << 17;

/// For each brightness, the grey that puts the art's own four main levels on the Game Boy's shades. Fixed
/// greys would lose a dark subject against a middling sky.
std::array<uint8_t, 256> spread_greys(const BlockArt& art) {
  constexpr int shade_step = 85;
  std::array<int64_t, 256> pixels{};
  for (uint32_t block = 0; block < art.blocks.size(); ++block) {
    for (const Rgba color : art.colors(block))
      pixels.at(brightness(color)) += color.a < 128 ? 0 : art.uses[block];
  }
  std::array levels{0, shade_step, 2 * shade_step, 255};
  for (int round = 0; round < 32; ++round) {
    std::array<int64_t, 4> sums{};
    std::array<int64_t, 4> counts{};
    for (int value = 0, nearest = 0; value < 256; ++value) {
      while (nearest < 3 && 2 * value > levels.at(nearest) + levels.at(nearest + 1)) ++nearest;
      sums.at(nearest) += value * pixels.at(value);
      counts.at(nearest) += pixels.at(value);
    }
    // A level that has no pixels moves towards its neighbour until it takes some.
    for (int i = 0; i < 4; ++i)
      levels.at(i) = counts.at(i) > 0 ? static_cast<int>(sums.at(i) / counts.at(i))
                                      : (levels.at(i) + levels.at(i < 2 ? i + 1 : i - 1)) / 2;
  }
  std::array<uint8_t, 256> greys{};
  for (int value = 0, below = 0; value < 256; ++value) {
    while (below < 2 && value > levels.at(below + 1)) ++below;
    const int past =
        shade_step * (value - levels.at(below)) / std::max(1, levels.at(below + 1) - levels.at(below));
    greys.at(value) = static_cast<uint8_t>(std::clamp(shade_step * below + past, 0, 255));
  }
  return greys;
}

/// The colours that reducing tries to come near.
class AimedColors {
 public:
  AimedColors(const BlockArt& art, const CodedBlocks& coded, const ConsoleTarget& target)
      : art_(art), coded_(coded), target_(target) {
    if (target.has_shades() && coded.misfit) greys_ = spread_greys(art);
  }

  /// Pixel art that narrows without loss keeps the colours that it has in a picture that fits.
  [[nodiscard]] std::vector<Rgba> of(uint32_t block) const {
    std::vector<Rgba> colors;
    if (!coded_.lossy) {
      for (const ColorCode code : coded_.of(block))
        colors.push_back(code == clear_code ? clear_color : target_.color_of(code));
      return colors;
    }
    colors = wanted_colors(art_, block, target_);
    if (!greys_) return colors;
    for (Rgba& color : colors) color.r = color.g = color.b = greys_->at(color.r);
    return colors;
  }

 private:
  const BlockArt& art_;
  const CodedBlocks& coded_;
  const ConsoleTarget& target_;
  std::optional<std::array<uint8_t, 256>> greys_;
};

/// Whatever follows a transparent entry 0.
ClusterPalette opaque_entries(const SubPalette& palette, const ConsoleTarget& target) {
  ClusterPalette colors;
  for (const ColorCode code : palette) {
    if (code != clear_code) colors.push_back(target.color_of(code));
  }
  return colors;
}

std::vector<ClusterPalette> opaque_entries(const std::vector<SubPalette>& palettes,
                                           const ConsoleTarget& target) {
  std::vector<ClusterPalette> all(palettes.size());
  std::ranges::transform(palettes, all.begin(),
                         [&](const SubPalette& palette) { return opaque_entries(palette, target); });
  return all;
}

std::vector<SubPalette> choose_reduced_palettes(const BlockArt& art, const CodedBlocks& coded,
                                                const AimedColors& aimed, const FitRules& rules,
                                                const std::vector<SubPalette>& nearest, Workers& workers) {
  const ConsoleTarget& target = rules.target;
  const bool clear_0 = target.sprite || coded.has_clear;
  ClusterRules asked{target, rules.most_palettes, target.palette_size() - (clear_0 ? 1 : 0),
                     target.shares_entry_0() && !clear_0};
  if (asked.shares_first && rules.backdrop) asked.first = target.color_of(target.code_of(*rules.backdrop));
  BlockColors sample;
  // An odd step does not keep to one column of a picture whose width is even.
  const size_t step = art.blocks.size() * art.block_area() / most_sampled_pixels | 1;
  for (uint32_t block = 0; block < art.blocks.size(); block += step)
    sample.add(aimed.of(block), art.uses[block]);
  std::vector<SubPalette> palettes;
  for (const ClusterPalette& colors :
       cluster_palettes(sample, asked, opaque_entries(nearest, target), workers)) {
    SubPalette& palette = palettes.emplace_back(clear_0 ? 1 : 0, clear_code);
    for (const Rgba color : colors) {
      if (std::ranges::count(palette, target.nearest_code(color)) == 0)
        palette.push_back(target.nearest_code(color));
    }
    sort_light_to_dark(palette, clear_0 || asked.shares_first ? 1 : 0, target);
  }
  return palettes;
}

void index_reduced_block(std::vector<Rgba> colors, int width, const NearestEntry& entries, Dither dither,
                         std::span<uint8_t> indices) {
  for (Rgba& color : colors) color.a = color.a < 128 ? 0 : 255;
  entries.find_all(colors, indices);
  ErrorDiffusion diffusion(width);
  for (size_t first = 0; dither != Dither::none && first < colors.size(); first += width) {
    const std::span<const Rgba> row = std::span(colors).subspan(first, width);
    if (dither == Dither::ordered)
      dither_row_ordered(entries, row, static_cast<int>(first) / width, indices.subspan(first, width));
    if (dither == Dither::floyd) diffusion.dither_row(entries, row, indices.subspan(first, width));
  }
  for (size_t at = 0; at < colors.size(); ++at) indices[at] = colors[at].a == 0 ? 0 : indices[at];
}

/// The rest come in the order of their first blocks.
void drop_unused_palettes(IndexedBlocks& indexed) {
  std::vector<SubPalette> used;
  std::vector<int> renumbered(indexed.palettes.size(), -1);
  for (uint8_t& palette : indexed.palette_of) {
    if (renumbered[palette] < 0) {
      renumbered[palette] = static_cast<int>(used.size());
      used.push_back(indexed.palettes[palette]);
    }
    palette = renumbered[palette];
  }
  indexed.palettes = std::move(used);
}

}  // namespace

std::vector<Rgba> wanted_colors(const BlockArt& art, uint32_t block, const ConsoleTarget& target) {
  std::vector<Rgba> colors = art.colors(block);
  if (!target.has_shades()) return colors;
  for (Rgba& color : colors) color.r = color.g = color.b = brightness(color);
  return colors;
}

IndexedBlocks reduce_colors(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules,
                            const std::vector<SubPalette>& nearest, Workers& workers) {
  const ConsoleTarget& target = rules.target;
  IndexedBlocks indexed{fixed_sub_palettes(coded, rules), Bytes(coded.codes.size()),
                        Bytes(art.blocks.size())};
  const bool fixed = !indexed.palettes.empty();
  const AimedColors aimed(art, coded, target);
  if (!fixed) indexed.palettes = choose_reduced_palettes(art, coded, aimed, rules, nearest, workers);
  const std::vector<ClusterPalette> opaque = opaque_entries(indexed.palettes, target);
  std::deque<NearestEntry> entries;
  for (const SubPalette& codes : indexed.palettes) {
    Palette palette;
    SlotSet usable;
    for (const ColorCode code : codes) {
      usable[palette.colors.size()] = code != clear_code;
      palette.colors.push_back(target.color_of(code));
    }
    entries.emplace_back(palette, usable);
  }
  constexpr uint32_t chunk = 64;
  workers.for_each((art.blocks.size() + chunk - 1) / chunk, [&](size_t part) {
    BlockColors own;
    for (uint32_t block = part * chunk; block < std::min<size_t>(art.blocks.size(), (part + 1) * chunk);
         ++block) {
      std::vector<Rgba> colors = aimed.of(block);
      own.add(colors, 1);
      const uint8_t palette = indexed.palette_of[block] =
          best_palette_for(own, own.blocks.size() - 1, opaque);
      index_reduced_block(std::move(colors), target.block().w, entries[palette], rules.dither,
                          std::span(indexed.indices).subspan(block * art.block_area(), art.block_area()));
    }
  });
  if (!fixed) drop_unused_palettes(indexed);
  return indexed;
}

}  // namespace scanloom
