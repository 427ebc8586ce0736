#include "scanloom/ops/sheet/template_keys.hpp"

#include <algorithm>
#include <bitset>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/tile_layout.hpp"

namespace scanloom {
namespace {

constexpr std::array<Rgba, template_keys> customary_keys{
    {{255, 0, 255}, {255, 255, 255}, {0, 0, 255}, {0, 255, 0}, {0, 255, 255}}};

using TakenIndices = std::bitset<limits::palette_colors>;

/// The RGB values that are spoken for.
class TakenColors {
 public:
  explicit TakenColors(const std::vector<Frame>& tiles) : taken_(size_t{1} << 24) {
    for (const Frame& tile : tiles) {
      std::vector<Rgba> row(tile.image.width());
      for (int y = 0; y < tile.image.height(); ++y) {
        pixels_to_rgba(tile.image.layout(), tile.image.row(y), row);
        for (const Rgba color : row) {
          if (color.a != 0) take(color);
        }
      }
    }
  }

  [[nodiscard]] bool has(Rgba color) const { return taken_[color.packed() >> 8]; }
  Rgba take(Rgba color) {
    taken_[color.packed() >> 8] = true;
    return color.with_alpha(255);
  }
  /// Takes `wanted`, or else a free colour near it. The high bits change first, so that an artist can see
  /// that it is not the art's colour.
  Rgba take_near(Rgba wanted) {
    for (uint32_t attempt = 0; attempt < taken_.size(); ++attempt) {
      const auto vary = [&](uint8_t sample, int shift) {
        const auto bits = static_cast<uint8_t>(attempt >> shift);
        return static_cast<uint8_t>(sample ^ (bits << 5 | bits >> 3));
      };
      const Rgba color{vary(wanted.r, 0), vary(wanted.g, 8), vary(wanted.b, 16)};
      if (!has(color)) return take(color);
    }
    throw Error("the tiles leave fewer than five colours free for the keys");
  }

 private:
  std::vector<bool> taken_;
};

TakenIndices visible_indices(const std::vector<Frame>& tiles) {
  TakenIndices visible;
  for (const Frame& tile : tiles) {
    for (const uint8_t index : tile.image.bytes()) visible[index] = tile.image.palette().colors[index].a != 0;
  }
  return visible;
}

/// The unused entry that best stands for `wanted`: the nearest among those that can keep their colour.
std::optional<int> nearest_unused_entry(const Palette& palette, Rgba wanted, const TakenIndices& indices,
                                        const TakenColors& colors) {
  const auto cost = [&](int index) {
    const Rgba entry = palette.colors[index];
    return std::pair(colors.has(entry), std::abs(entry.r - wanted.r) + std::abs(entry.g - wanted.g) +
                                            std::abs(entry.b - wanted.b));
  };
  std::optional<int> best;
  for (int index = palette.size() - 1; index >= 0; --index) {
    if (!indices[index] && (!best || cost(index) < cost(*best))) best = index;
  }
  return best;
}

/// The entry for a key: the art's own transparent one, else a new one, else one that the art does not use.
std::optional<int> entry_for_key(int key, Palette& palette, const TakenIndices& indices,
                                 const TakenColors& colors) {
  if (static_cast<TemplateKey>(key) == TemplateKey::transparent) {
    if (const std::optional<int> own = palette.transparent_index()) return own;
  }
  if (palette.size() == limits::palette_colors)
    return nearest_unused_entry(palette, customary_keys.at(key), indices, colors);
  palette.colors.push_back(customary_keys.at(key));
  return palette.size() - 1;
}

std::optional<TemplateColors> keys_in_palette(const std::vector<Frame>& tiles, TakenColors colors) {
  Palette palette = tiles[0].image.palette();
  TakenIndices indices = visible_indices(tiles);
  TemplateColors chosen{};
  for (int key = 0; key < template_keys; ++key) {
    const std::optional<int> index = entry_for_key(key, palette, indices, colors);
    if (!index) return std::nullopt;
    Rgba& entry = palette.colors[*index];
    entry = colors.has(entry) ? colors.take_near(customary_keys.at(key)) : colors.take(entry);
    indices[*index] = true;
    chosen.keys.at(key) = entry;
    chosen.indices.at(key) = static_cast<uint8_t>(*index);
  }
  chosen.palette = std::move(palette);
  return chosen;
}

}  // namespace

TemplateColors choose_template_colors(const std::vector<Frame>& tiles) {
  TakenColors colors(tiles);
  if (on_one_palette(tiles)) {
    if (const std::optional<TemplateColors> indexed = keys_in_palette(tiles, colors)) return *indexed;
  }
  TemplateColors chosen{};
  std::ranges::transform(customary_keys, chosen.keys.begin(),
                         [&](Rgba key) { return colors.take_near(key); });
  return chosen;
}

}  // namespace scanloom
