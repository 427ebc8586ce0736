#pragma once

// The one answer to "do these share a palette?". They do when an index means the same colour in all of them,
// and those that use an index agree on its alpha. Lengths may differ where the longer ones are padded with
// black.

#include <bitset>
#include <string>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A palette, which is empty for a picture that has none, and the indices whose alpha matters.
struct PaletteUse {
  const Palette* palette = nullptr;
  std::bitset<256> used;
};

/// Two uses, by position, that have the same colours but not the same alpha at one index.
struct AlphaClash {
  int index = 0;
  size_t first = 0;
  size_t second = 0;
};

/// The longest of the palettes. Each entry has the alpha of those that use it, or else the lowest of any.
/// `clash` is set when alpha alone keeps them apart.
std::optional<Palette> common_palette(std::span<const PaletteUse> uses,
                                      std::optional<AlphaClash>* clash = nullptr);
std::optional<Palette> common_palette(const std::vector<const Image*>& images,
                                      std::optional<AlphaClash>* clash = nullptr);
std::optional<Palette> common_palette(const std::vector<Frame>& frames,
                                      std::optional<AlphaClash>* clash = nullptr);

/// Gives the frames their common palette, and returns whether they have one.
bool adopt_common_palette(std::vector<Frame>& frames, std::optional<AlphaClash>* clash = nullptr);

/// The first way in which `ours` differs from `theirs`, padding aside: "entry 3 is #102030, not #405060".
/// Empty when there is none.
std::string palette_difference(const Palette& ours, const Palette& theirs);

std::bitset<256> indices_in_use(const Image& indexed);

}  // namespace scanloom
