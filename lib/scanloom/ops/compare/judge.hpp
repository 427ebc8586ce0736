#pragma once

// The verdict on two images, animations or palettes, in the words that `diff` and the library both use.

#include "scanloom/model/comparison.hpp"
#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

/// A palette is compared as a picture with a pixel for each entry, in rows of this many.
constexpr int palette_picture_columns = 16;

struct ComparedFrame {
  std::unique_ptr<RowSource> rows;
  /// In milliseconds.
  int duration = 0;
};

struct ComparedFile {
  /// None for a file that is absent.
  std::vector<ComparedFrame> frames;
  /// How many entries it has, when it is read as a palette.
  int palette_entries = 0;
  /// As Sprite::plays, for an animated GIF.
  std::optional<int> plays = {};

  /// A frame's rows, or a picture of 0x0 when there is no such frame.
  [[nodiscard]] RowSource& rows(int frame) const;
};

ComparedFrame frame_in_memory(Image image, int duration = 0);
ComparedFile palette_to_compare(Palette palette);

/// A pair's files, of which each frame can be read once.
struct OpenPair {
  ComparedFile expected;
  ComparedFile actual;
};

/// What the pixels of the two files stand for.
enum class Compared : uint8_t { colors, indices_alone, palette_entries };

/// No more than `max_pixels` may differ, in all frames together. The result has no name.
Comparison judge(const OpenPair& files, Compared what, const PixelRules& rules, int max_pixels,
                 Workers& workers);

}  // namespace scanloom
