// Says which items show in the changed pixels of a picture, by looking down through them from the top.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "scanloom/render/draw/blitter.hpp"
#include "scanloom/render/draw/draw_list.hpp"

namespace scanloom {
namespace {

/// What is known of the items with one label and one file.
struct Suspect {
  int64_t pixels = 0;
  Rect cells;
  /// The pixels of the current band that are counted, since two of its items may overlap.
  Grid<uint8_t> counted;
};

using Suspects = std::map<std::pair<std::string_view, std::string_view>, Suspect>;

/// The changed pixels of one band through which nothing opaque has been met yet.
struct OpenPixels {
  Rect area;
  Grid<uint8_t> open;
};

OpenPixels open_pixels_of(const Grid<uint8_t>& changed, Point corner, int band) {
  const Rect rows = band_area(changed.size(), band);
  Rect box;
  for (int y = rows.y; y < rows.bottom(); ++y) {
    for (int x = 0; x < rows.w; ++x) {
      if (changed[{x, y}] != 0) box = unite(box, {x, y, 1, 1});
    }
  }
  OpenPixels pixels{box.moved(corner), Grid<uint8_t>(box.size())};
  for (int y = 0; y < box.h; ++y)
    std::copy_n(&changed[{box.x, box.y + y}], box.w, pixels.open.row(y).begin());
  return pixels;
}

void look_through(const DrawItem& item, OpenPixels& pixels, Suspects& suspects) {
  const Rect area = item.part_of(pixels.area);
  if (area.empty() || item.opacity == 0) return;
  Suspect& suspect = suspects[{item.label, item.texture->file()}];
  std::vector<Rgba> colors(area.w);
  for (int y = area.y; y < area.bottom(); ++y) {
    sample_item(item, {area.x, y}, colors);
    for (int x = 0; x < area.w; ++x) {
      const Point at = Point{area.x + x, y} - pixels.area.corner();
      const uint8_t alpha = item.blend == Blend::copy ? 255 : colors[x].a;
      if (pixels.open[at] == 0 || alpha == 0) continue;
      if (suspect.counted.cells().empty()) suspect.counted = Grid<uint8_t>(pixels.area.size());
      suspect.pixels += 1 - std::exchange(suspect.counted[at], 1);
      if (item.cell) suspect.cells = unite(suspect.cells, Rect::at(*item.cell, {1, 1}));
      if (item.blend == Blend::copy || (item.blend == Blend::alpha && (alpha & item.opacity) == 255))
        pixels.open[at] = 0;
    }
  }
}

std::string suspect_text(std::string_view label, Rect cells) {
  if (cells.empty()) return std::string(label);
  if (cells.size().area() == 1) return fmt::format("cell ({},{}), {}", cells.x, cells.y, label);
  return fmt::format("cells ({},{}) to ({},{}), {}", cells.x, cells.y, cells.right() - 1, cells.bottom() - 1,
                     label);
}

}  // namespace

std::vector<Cause> explain_pixels(const DrawList& list, const Grid<uint8_t>& changed, Point corner) {
  Suspects suspects;
  int64_t background = 0;
  for (int band = 0; band < band_count(changed.size()); ++band) {
    OpenPixels pixels = open_pixels_of(changed, corner, band);
    if (pixels.area.empty()) continue;
    const std::vector<DrawItem> items = list(pixels.area);
    std::for_each(items.rbegin(), items.rend(),
                  [&](const DrawItem& item) { look_through(item, pixels, suspects); });
    background += std::ranges::count_if(pixels.open.cells(), [](uint8_t open) { return open != 0; });
    for (auto& entry : suspects) entry.second.counted = {};
  }
  std::vector<Cause> causes;
  for (const auto& [key, suspect] : suspects) {
    if (suspect.pixels > 0)
      causes.push_back({suspect.pixels, suspect_text(key.first, suspect.cells), std::string(key.second)});
  }
  if (background > 0) causes.push_back({background, "the background", ""});
  std::ranges::stable_sort(causes, std::greater{}, &Cause::pixels);
  return causes;
}

}  // namespace scanloom
