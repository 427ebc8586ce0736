#pragma once

// Compares two pictures of any kind, depth and size, laid over each other at their top-left corners.

#include <vector>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

struct PixelRules {
  /// The difference that any channel may have, in 8-bit levels.
  int tolerance = 0;
  /// Two indexed pictures may have different indices.
  bool colors_only = false;
  std::vector<Rect> ignored = {};
  /// Two indexed pictures may have different colours where they have the same index.
  bool indices_only = false;

  /// The rules for the part of the pictures whose top-left is at `corner`.
  [[nodiscard]] PixelRules seen_from(Point corner) const;
};

struct PixelChanges {
  /// All that changed, with those that only one picture has.
  int64_t pixels = 0;
  Rect box = {};
  /// The first of them by rows.
  Point first = {};
  /// How many of them have another index for the same colour, and another colour for the same index.
  int64_t reindexed = 0;
  int64_t recolored = 0;
  /// The largest difference in a channel among them, in 8-bit levels rounded up.
  int largest = 0;

  /// Adds changes that come later by rows.
  void add(const PixelChanges& later);
};

enum class PixelMark : uint8_t { same, color, index, only_expected, only_actual };

/// The size that holds both pictures.
Size covering_size(Size a, Size b);

/// An empty picture for a band below the last.
Image band_or_nothing(RowSource& source, int band);

/// Streams both pictures, so neither is held whole.
PixelChanges compare_rows(RowSource& expected, RowSource& actual, const PixelRules& rules, Workers& workers);

/// How each pixel of `size`, from the top-left, changed. Either picture may be empty.
Grid<PixelMark> mark_changes(const Image& expected, const Image& actual, const PixelRules& rules, Size size);

}  // namespace scanloom
