#pragma once

// Where a map's cells and layers lie in its picture, by the rules of Tiled's tmxrasterizer.

#include <vector>

#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// A layer that is no group, with the settings of its groups folded in.
struct ResolvedLayer {
  const Layer* layer = nullptr;
  RealPoint offset = {};
  double opacity = 1;
  Rgba tint = {255, 255, 255};
  bool visible = true;
  /// The groups that hold it, and last the layer itself.
  std::vector<const Layer*> path = {};
  /// What follows its name in a report, such as " of level Cave".
  std::string whose = {};
};

/// From the bottom. They point into `map`.
std::vector<ResolvedLayer> resolved_layers(const TileMap& map);

/// How a map's picture ends.
struct MapEdges {
  /// The teeth at the border of a staggered or hexagonal map are cut off.
  bool crop = false;
  /// The last column of cells joins the first.
  bool wrap_x = false;
};

struct MapGeometry {
  Projection projection;
  /// The cells that the picture is made for.
  Rect cells;
  Size picture;

  /// Where the projection's pixel (0,0) is in the picture.
  Point origin;
  /// Where an image layer with no offset starts in the picture.
  Point image_origin;
  /// The width after which a wrapped map repeats, or 0.
  int period = 0;

  /// The top-left of the cell's box in the picture.
  [[nodiscard]] Point cell_to_pixel(Point cell) const { return projection.cell_to_pixel(cell) + origin; }
  /// The cell of the map that `cell` repeats.
  [[nodiscard]] Point wrapped(Point cell) const {
    return {period > 0 ? floor_mod(cell.x, cells.w) : cell.x, cell.y};
  }
};

/// Edges that the map cannot have, and pixels past limits::coordinate, are an Error.
MapGeometry frame_of(const TileMap& map, MapEdges edges = {});

/// Where the maps of a world lie in its picture, which ends with their grids.
struct WorldGeometry {
  /// Square cells of the first map's size, counted from the world's origin.
  MapGeometry frame;
  /// For each map: the top-left of its own picture, and the box around its grid.
  std::vector<Point> corners;
  std::vector<Rect> regions;
};

/// There is at least one map. A world can have no edges but its own.
WorldGeometry geometry_of_world(const std::vector<PlacedMap>& maps, MapEdges edges = {});

}  // namespace scanloom
