#include "scanloom/model/map/map_geometry.hpp"

#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/map/cell_runs.hpp"

namespace scanloom {
namespace {

Rgba tint_product(Rgba a, Rgba b) {
  const auto times = [](int x, int y) { return static_cast<uint8_t>((x * y + 127) / 255); };
  return {times(a.r, b.r), times(a.g, b.g), times(a.b, b.b), times(a.a, b.a)};
}

void flatten_layers(const std::vector<Layer>& layers, const ResolvedLayer& group,
                    std::vector<ResolvedLayer>& out) {
  for (const Layer& layer : layers) {
    ResolvedLayer flat{&layer,
                       group.offset + layer.offset,
                       group.opacity * layer.opacity,
                       tint_product(group.tint, layer.tint),
                       group.visible && layer.visible,
                       group.path};
    flat.path.push_back(&layer);
    limits::check(static_cast<int64_t>(std::max(std::abs(flat.offset.x), std::abs(flat.offset.y))),
                  limits::coordinate, "pixels of layer offset");
    if (layer.kind == LayerKind::group) {
      flatten_layers(layer.layers, flat, out);
    } else {
      out.push_back(std::move(flat));
    }
  }
}

Rect pictured_cells(const TileMap& map) {
  Rect used;
  for_each_layer(map.layers, [&](const Layer& layer) { used = unite(used, layer.cells.bounds()); });
  const Rect all = unite(used, Rect::of(map.size));
  const int64_t across = std::max(-all.x, all.right());
  const int64_t down = std::max(-all.y, all.bottom());
  const Size tile = map.projection.tile;
  const bool sheared =
      map.projection.kind == ProjectionKind::diamond || map.projection.kind == ProjectionKind::slide;
  limits::check(
      sheared ? (across + down) * std::max(tile.w, tile.h) : std::max(across * tile.w, down * tile.h),
      limits::coordinate, "pixels from the map's origin");
  if (!map.infinite) return Rect::of(map.size);
  return used.empty() ? Rect{0, 0, 1, 1} : used;
}

/// Tiled rounds a hexagon's two slopes down, and so leaves out the last line of pixels of some maps.
Rect grid_area(const Projection& projection, Rect cells) {
  Rect area = boxes_around(projection, cells);
  if (projection.kind == ProjectionKind::hexagonal)
    (projection.stagger.columns ? area.w : area.h) -= projection.stagger.side % 2;
  return area;
}

Rect with_offset_margins(Rect area, const TileMap& map) {
  Rect grown = area;
  for (const ResolvedLayer& flat : resolved_layers(map)) {
    const auto outwards = [](double offset) {
      return static_cast<int>(offset < 0 ? std::floor(offset) : std::ceil(offset));
    };
    grown = unite(grown, area.moved({outwards(flat.offset.x), outwards(flat.offset.y)}));
  }
  return grown;
}

Rect without_teeth(Rect area, const Projection& projection, Rect cells) {
  if (!projection.is_staggered())
    throw Error("--crop-edges is for staggered and hexagonal maps, and this is neither");
  const Size box = projection.box();
  const int side = projection.kind == ProjectionKind::hexagonal ? projection.stagger.side : 0;
  const Point teeth = projection.stagger.columns ? Point{(box.w - side) / 2, cells.w > 1 ? box.h / 2 : 0}
                                                 : Point{cells.h > 1 ? box.w / 2 : 0, (box.h - side) / 2};
  const Rect inner{area.x + teeth.x, area.y + teeth.y, area.w - 2 * teeth.x, area.h - 2 * teeth.y};
  if (inner.empty()) throw Error("--crop-edges leaves nothing of so small a map");
  return inner;
}

int wrap_period(const TileMap& map) {
  if (map.infinite || map.projection.kind == ProjectionKind::diamond) {
    throw Error("--wrap needs a map with a left and a right edge, and this one is " +
                std::string(map.infinite ? "infinite" : "a diamond"));
  }
  const Point across = map.projection.cell_to_pixel({map.size.w, 0}) - map.projection.cell_to_pixel({});
  if (across.y != 0) throw Error("--wrap needs an even number of columns when they are staggered");
  return across.x;
}

}  // namespace

std::vector<ResolvedLayer> resolved_layers(const TileMap& map) {
  std::vector<ResolvedLayer> layers;
  flatten_layers(map.layers, {}, layers);
  return layers;
}

MapGeometry frame_of(const TileMap& map, MapEdges edges) {
  const Projection& projection = map.projection;
  const Rect cells = pictured_cells(map);
  Rect grid = grid_area(projection, cells);
  if (edges.crop) grid = without_teeth(grid, projection, cells);
  Rect picture = edges.crop ? grid : with_offset_margins(grid, map);
  const int period = edges.wrap_x ? wrap_period(map) : 0;
  if (period > 0) {
    picture.x = 0;
    picture.w = grid.w = period;
  }
  const Point origin = Point{} - picture.corner();
  const int left =
      projection.kind == ProjectionKind::diamond ? projection.cell_to_pixel({0, map.size.h - 1}).x : 0;
  return {projection, cells, picture.size(), grid.size(), origin, origin + Point{left, 0}, period};
}

}  // namespace scanloom
