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

/// The grid with each image layer's picture, along the axes on which that does not repeat, and then with
/// margins for the tile layers' offsets. Hidden layers count.
Rect canvas_around(Rect grid, const TileMap& map, Point image_origin) {
  Point first = grid.corner();
  Point end{grid.right(), grid.bottom()};
  Point before;
  Point after;
  const auto down = [](double value) { return static_cast<int>(std::floor(value)); };
  const auto up = [](double value) { return static_cast<int>(std::ceil(value)); };
  for (const ResolvedLayer& flat : resolved_layers(map)) {
    const Layer& layer = *flat.layer;
    if (layer.kind == LayerKind::tiles) {
      before = {std::min(before.x, down(flat.offset.x)), std::min(before.y, down(flat.offset.y))};
      after = {std::max(after.x, up(flat.offset.x)), std::max(after.y, up(flat.offset.y))};
    }
    if (layer.kind != LayerKind::image) continue;
    const RealPoint corner = to_real(image_origin) + flat.offset;
    const Size size = layer.image.empty() ? Size{} : layer.image.size;
    if (!layer.repeat_x) {
      first.x = std::min(first.x, down(corner.x));
      end.x = std::max(end.x, up(corner.x + size.w));
    }
    if (!layer.repeat_y) {
      first.y = std::min(first.y, down(corner.y));
      end.y = std::max(end.y, up(corner.y + size.h));
    }
  }
  const Point extent = end + after - (first + before);
  return Rect::at(first + before, {extent.x, extent.y});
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
  if (map.canvas) throw Error("--wrap is for Tiled's maps, not for LDtk's levels");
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
  const Point image_origin{
      projection.kind == ProjectionKind::diamond ? projection.cell_to_pixel({0, map.size.h - 1}).x : 0, 0};
  const Rect grid = boxes_around(projection, cells);
  Rect picture = edges.crop   ? without_teeth(grid, projection, cells)
                 : map.canvas ? Rect::of(*map.canvas)
                              : canvas_around(grid, map, image_origin);
  const int period = edges.wrap_x ? wrap_period(map) : 0;
  if (period > 0) picture = {0, picture.y, period, picture.h};
  const Point origin = Point{} - picture.corner();
  return {projection, cells, picture.size(), origin, origin + image_origin, period};
}

WorldGeometry geometry_of_world(const std::vector<PlacedMap>& maps, MapEdges edges) {
  if (edges.crop || edges.wrap_x)
    throw Error("--crop-edges and --wrap are for one map").hint("choose one with --level");
  WorldGeometry world;
  Rect bounds;
  for (const PlacedMap& placed : maps) {
    const MapGeometry frame = in_file(placed.file, [&] { return frame_of(placed.map); });
    const Rect grid = placed.map.canvas ? Rect::of(frame.picture)
                                        : boxes_around(frame.projection, frame.cells).moved(frame.origin);
    world.corners.push_back(placed.at - frame.image_origin);
    world.regions.push_back(grid.moved(world.corners.back()));
    bounds = unite(bounds, world.regions.back());
  }
  const Point origin = Point{} - bounds.corner();
  for (Point& corner : world.corners) corner = corner + origin;
  for (Rect& region : world.regions) region = region.moved(origin);
  const Projection square{ProjectionKind::square, maps.front().map.projection.tile};
  const auto cell_at = [&](Point pixel) { return Rect::at(square.pixel_to_cell(pixel), {1, 1}); };
  world.frame = {square, unite(cell_at(bounds.corner()), cell_at({bounds.right() - 1, bounds.bottom() - 1})),
                 bounds.size(), origin, origin};
  return world;
}

}  // namespace scanloom
