#include <unordered_map>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/map/cell_runs.hpp"
#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

class DrawnTileLayer : public DrawnLayer {
 public:
  DrawnTileLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry, RenderOrder order, MapArt& art)
      : DrawnLayer(flat, map_geometry),
        cells_(flat.layer->cells),
        order_(order),
        shift_(nearest_pixel(flat.offset)) {
    Gid previous = 0;
    cells_.for_each_block([&](Point /*corner*/, const Grid<Gid>& block) {
      for (const Gid gid : block.cells()) {
        if (gid != previous && (gid & gid_id_mask) != 0 && !tiles_.contains(gid))
          add_tile(gid, art.tile(gid), flat.offset);
        previous = gid;
      }
    });
  }

  void add_items(Rect area, int64_t time, std::vector<DrawItem>& items) const override {
    for_each_cell(cells_reaching(area, overhang_), [&](Point cell) {
      const PlacedTile* tile = tile_at(cell);
      if (tile == nullptr) return;
      const Point corner = frame().cell_to_pixel(cell);
      if (intersect(tile->reach().moved(corner), area).empty()) return;
      DrawItem& item = items.emplace_back(tile->at(time));
      item.area = item.area.moved(corner);
      item.cell = frame().wrapped(cell);
      apply_layer_style(item);
    });
  }

  [[nodiscard]] Rect reach() const override {
    if (overhang_.empty()) return {};
    const Rect boxes = boxes_around(frame().projection, cells_.bounds()).moved(frame().origin);
    const Size box = frame().projection.box();
    return Rect::at(boxes.corner() + overhang_.corner(),
                    {boxes.w - box.w + overhang_.w, boxes.h - box.h + overhang_.h});
  }

  [[nodiscard]] bool covers(Rect area) const override {
    const Projection& projection = frame().projection;
    if (projection.kind != ProjectionKind::square || fades()) return false;
    const Rect box = Rect::at(shift_, projection.tile);
    const Point first = projection.pixel_to_cell(area.corner() - frame().origin - shift_);
    const Point last =
        projection.pixel_to_cell(Point{area.right() - 1, area.bottom() - 1} - frame().origin - shift_);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const PlacedTile* tile = tile_at({x, y});
        if (tile == nullptr || !tile->hides(box)) return false;
      }
    }
    return true;
  }

 private:
  /// A tile's bottom-left stands on its cell's.
  void add_tile(Gid gid, const TileArt& art, RealPoint offset) {
    const Projection& projection = frame().projection;
    const Size size = art.tileset->fits_grid ? projection.tile : art.size;
    const TilePlacement placement{offset + to_real({0, projection.box().h - size.h}),
                                  to_real({size.w, size.h}), gid,
                                  projection.kind == ProjectionKind::hexagonal};
    overhang_ = unite(overhang_, tiles_.try_emplace(gid, art, placement).first->second.reach());
  }

  [[nodiscard]] const PlacedTile* tile_at(Point cell) const {
    const Gid gid = cells_.at(frame().wrapped(cell));
    return (gid & gid_id_mask) == 0 ? nullptr : &tiles_.at(gid);
  }

  /// The cells for which `shape`, measured from the top-left of their box, may touch `area`.
  [[nodiscard]] std::vector<CellRun> cells_reaching(Rect area, Rect shape) const {
    if (shape.empty()) return {};
    const Point first = area.corner() - frame().origin - Point{shape.right() - 1, shape.bottom() - 1};
    Rect cells = cells_.bounds();
    if (frame().period > 0) cells = {-4 * limits::coordinate, cells.y, 8 * limits::coordinate, cells.h};
    return cell_runs(frame().projection, order_,
                     Rect::at(first, {area.w + shape.w - 1, area.h + shape.h - 1}), cells);
  }

  const Cells& cells_;
  RenderOrder order_;
  /// The layer's offset in whole pixels.
  Point shift_;
  /// By id and flags, placed in a cell whose box is at (0,0).
  std::unordered_map<Gid, PlacedTile> tiles_;
  /// Around all of those.
  Rect overhang_;
};

}  // namespace

std::unique_ptr<DrawnLayer> drawn_tile_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                             RenderOrder order, MapArt& art) {
  return std::make_unique<DrawnTileLayer>(flat, frame, order, art);
}

}  // namespace scanloom
