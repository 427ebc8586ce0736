#include "scanloom/render/map/drawn_map.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/render/draw/draw_list.hpp"

namespace scanloom {
namespace {

/// Indexed when the tiles share a palette, and it has or can be given a clear entry where one is needed.
Backdrop map_backdrop(std::optional<Palette> palette, bool covered) {
  if (!palette || covered) return {clear_color, covered, std::move(palette)};
  const int index = palette->transparent_index().value_or(palette->size());
  if (index == limits::palette_colors) return {};
  if (index == palette->size()) palette->colors.push_back(clear_color);
  return {clear_color, false, std::move(palette), static_cast<uint8_t>(index)};
}

}  // namespace

std::unique_ptr<RowSource> DrawnMap::draw(Rect area, int64_t time) const {
  return draw_rows([this, time](Rect part) { return items(part, time, {}); }, area,
                   map_backdrop(palette_, covers(area)));
}

std::vector<Cause> DrawnMap::explain(const Grid<uint8_t>& changed, Point corner, int64_t time) const {
  return explain_pixels([this, time](Rect part) { return items(part, time, {}); }, changed, corner);
}

}  // namespace scanloom
