#pragma once

// Maps and flat scenes are lists of draw items, made for one band at a time.

#include <functional>
#include <memory>
#include <vector>

#include "scanloom/render/draw/draw_item.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// Gives the items that touch an area, from the bottom up; a few that do not are harmless. It is called from
/// any thread.
using DrawList = std::function<std::vector<DrawItem>(Rect area)>;

/// What a list is drawn on.
struct Backdrop {
  Rgba color = clear_color;
  /// The items are known to hide all of it. The picture is RGB when they do or `color` is opaque.
  bool covered = false;
  /// Makes the picture indexed, on `index` in place of `color`: see shared_palette and Canvas::indexed.
  std::optional<Palette> palette = {};
  uint8_t index = 0;
};

/// The picture of `area`.
std::unique_ptr<RowSource> draw_rows(DrawList list, Rect area, Backdrop backdrop = {});

/// View::explain for a list: the items that show in the changed pixels, gathered by label and file.
std::vector<Cause> explain_pixels(const DrawList& list, const Grid<uint8_t>& changed, Point corner);

}  // namespace scanloom
