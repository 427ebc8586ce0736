#pragma once

// A contact sheet, drawn a row of cards at a time so that any number of them can be streamed.

#include <array>
#include <string>
#include <vector>

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// A row of cards is a whole number of bands.
constexpr int card_row_bands = 3;
constexpr Size card_size{152, card_row_bands* band_rows};

struct Card {
  Image picture;
  /// The name, then two lines of detail. A line too long for the card loses its start.
  std::array<std::string, 3> lines;
};

/// The columns and rows for `count` cards, a little wider than high.
Size card_grid(int count);

/// Up to `columns` cards side by side, in RGBA. Pictures are scaled to fill their place.
Image draw_card_row(const std::vector<Card>& cards, int columns);

}  // namespace scanloom
