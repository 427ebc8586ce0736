#include "scanloom/model/common_palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace scanloom {

std::bitset<256> indices_in_use(const Image& indexed) {
  std::array<bool, 256> seen{};
  for (const uint8_t index : indexed.bytes()) seen[index] = true;
  std::bitset<256> used;
  for (size_t index = 0; index < seen.size(); ++index) used[index] = seen[index];
  return used;
}

std::optional<Palette> common_palette(std::span<const PaletteUse> uses, std::optional<AlphaClash>* clash) {
  if (uses.empty()) return std::nullopt;
  Palette common =
      *std::ranges::max_element(uses, {}, [](const PaletteUse& use) { return use.palette->size(); })->palette;
  for (const PaletteUse& use : uses) {
    if (use.palette->colors.empty() || !same_entries(*use.palette, common)) return std::nullopt;
  }
  std::array<std::optional<size_t>, 256> first_user;
  for (size_t position = 0; position < uses.size(); ++position) {
    const PaletteUse& use = uses[position];
    for (int index = 0; index < use.palette->size(); ++index) {
      const uint8_t alpha = use.palette->colors[index].a;
      uint8_t& merged = common.colors[index].a;
      if (!first_user.at(index)) {
        merged = use.used[index] ? alpha : std::min(merged, alpha);
        if (use.used[index]) first_user.at(index) = position;
      } else if (use.used[index] && alpha != merged) {
        if (clash != nullptr) *clash = AlphaClash{index, *first_user.at(index), position};
        return std::nullopt;
      }
    }
  }
  return common;
}

std::optional<Palette> common_palette(const std::vector<const Image*>& images,
                                      std::optional<AlphaClash>* clash) {
  if (images.empty() || !std::ranges::all_of(images, &Image::indexed)) return std::nullopt;
  // The usual case needs no look at the pixels.
  const Palette& first = images.front()->palette();
  if (std::all_of(images.begin() + 1, images.end(),
                  [&](const Image* image) { return image->palette() == first; }))
    return first;
  std::vector<PaletteUse> uses;
  uses.reserve(images.size());
  for (const Image* image : images) uses.push_back({&image->palette(), indices_in_use(*image)});
  return common_palette(uses, clash);
}

std::optional<Palette> common_palette(const std::vector<Frame>& frames, std::optional<AlphaClash>* clash) {
  std::vector<const Image*> images;
  images.reserve(frames.size());
  for (const Frame& frame : frames) images.push_back(&frame.image);
  return common_palette(images, clash);
}

std::string palette_difference(const Palette& ours, const Palette& theirs) {
  const auto entry = [](const Palette& palette, int index) {
    return index < palette.size() ? palette.colors[index].with_alpha(255) : Rgba{};
  };
  for (int index = 0; index < std::max(ours.size(), theirs.size()); ++index) {
    if (entry(ours, index) == entry(theirs, index)) continue;
    if (index >= std::min(ours.size(), theirs.size()))
      return fmt::format("it has {} entries, not {}", ours.size(), theirs.size());
    return fmt::format("entry {} is {}, not {}", index, color_text(entry(ours, index)),
                       color_text(entry(theirs, index)));
  }
  if (ours.transparent_index() == theirs.transparent_index()) return "";
  const auto clear = [](const Palette& palette) {
    const std::optional<int> index = palette.transparent_index();
    return index ? fmt::format("index {}", *index) : "no index";
  };
  return fmt::format("{} is transparent in it, and {} in the other", clear(ours), clear(theirs));
}

bool adopt_common_palette(std::vector<Frame>& frames, std::optional<AlphaClash>* clash) {
  const std::optional<Palette> palette = common_palette(frames, clash);
  if (!palette) return false;
  for (Frame& frame : frames) frame.image.palette() = *palette;
  return true;
}

}  // namespace scanloom
