#pragma once

// From the art's colours to the codes of a console.

#include "scanloom/model/console/target.hpp"
#include "scanloom/ops/console/block_art.hpp"

namespace scanloom {

struct CodedBlocks {
  /// Each block's pixels in turn. Those with alpha under 128 are clear_code.
  std::vector<ColorCode> codes;
  size_t block_area = 0;
  bool has_clear = false;
  /// The codes of the given palette's entries.
  std::vector<ColorCode> given = {};
  /// Whether colours that differ got one code, or a code that is only near.
  bool lossy = false;
  /// Whether the first of those happened.
  bool merges = false;
  /// Each starts with its file. They tell of `lossy`, and so are void once the art is reduced.
  std::vector<std::string> warnings = {};
  /// For more colours than the Game Boy has shades.
  std::optional<Misfit> misfit = {};

  [[nodiscard]] std::span<const ColorCode> of(uint32_t block) const {
    return std::span(codes).subspan(block * block_area, block_area);
  }
};

/// `given` are the colours of sub-palettes that the user fixed, if any. On the Game Boy, up to four colours
/// keep apart in the order of their brightness.
CodedBlocks narrow_blocks(const BlockArt& art, const ConsoleTarget& target, const std::vector<Rgba>& given);

/// Says where the first pixel is that is neither opaque nor clear, if any is.
std::optional<std::string> translucent_block_warning(const BlockArt& art);

}  // namespace scanloom
