// Several maps as one draw list.

#include <algorithm>

#include "scanloom/model/json_values.hpp"
#include "scanloom/render/map/map_art.hpp"
#include "scanloom/render/map/map_view.hpp"
#include "scanloom/render/map/rect_index.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

class WorldView : public DrawnMap {
 public:
  WorldView(std::vector<PlacedMap> maps, MapDrawOptions look, Diagnostics& warnings)
      : geometry_(geometry_of_world(maps, look.edges)) {
    look.takes_sprites = false;
    std::vector<Rect> reaches;
    for (PlacedMap& placed : maps) {
      names_.push_back(placed.name);
      const std::string whose = (placed.map.canvas ? " of level " : " of map ") + placed.name;
      views_.push_back(in_file(placed.file, [&] {
        return view_within_world(std::move(placed.map), look, whose, textures_, warnings);
      }));
      reaches.push_back(views_.back()->reach(0).moved(geometry_.corners[reaches.size()]));
    }
    index_ = RectIndex(std::move(reaches));
    if (!WorldView::mixes_colors()) use_indices_of(textures_->all());
  }

  [[nodiscard]] const MapGeometry& frame() const override { return geometry_.frame; }
  [[nodiscard]] Rect bounds() const override { return Rect::of(geometry_.frame.picture); }
  [[nodiscard]] Rect reach(int64_t /*time*/) const override { return index_.reach(); }
  [[nodiscard]] std::vector<const Texture*> textures() const override { return textures_->all(); }

  [[nodiscard]] Timeline timeline() const override {
    Timeline all;
    for (const auto& view : views_) all = merge_timelines(all, view->timeline());
    return all;
  }

  [[nodiscard]] std::vector<DrawItem> items(Rect area, int64_t time,
                                            std::span<const DrawItem> sprites) const override {
    std::vector<DrawItem> list;
    for (const uint32_t position : index_.in_rows_of(area)) {
      const Rect part = intersect(area, index_.box(position));
      if (part.empty()) continue;
      const Point corner = geometry_.corners[position];
      for (DrawItem& item : views_[position]->items(part.moved(Point{} - corner), time, {})) {
        item.area = item.area.moved(corner);
        if (item.clip) item.clip = item.clip->moved(corner);
        list.push_back(item);
      }
    }
    list.insert(list.end(), sprites.begin(), sprites.end());
    return list;
  }

  [[nodiscard]] bool covers(Rect area) const override {
    return std::ranges::any_of(index_.in_rows_of(area), [&](uint32_t position) {
      return index_.box(position).contains(area) &&
             views_[position]->covers(area.moved(Point{} - geometry_.corners[position]));
    });
  }

  [[nodiscard]] bool mixes_colors() const override {
    return std::ranges::any_of(views_, [](const auto& view) { return view->mixes_colors(); });
  }

  [[nodiscard]] Json report(int64_t /*time*/) const override {
    Json levels = Json::array();
    for (size_t i = 0; i < names_.size(); ++i)
      levels.push(Json::object({{"name", names_[i]}, {"region", to_json(geometry_.regions[i])}}));
    return Json::object({{"world", Json::object({{"origin", to_json(geometry_.frame.origin)},
                                                 {"levels", std::move(levels)}})}});
  }

 private:
  WorldGeometry geometry_;
  std::shared_ptr<MapTextures> textures_ = std::make_shared<MapTextures>();
  std::vector<std::string> names_;
  std::vector<std::unique_ptr<DrawnMap>> views_;
  /// Of what each view draws.
  RectIndex index_;
};

}  // namespace

std::unique_ptr<DrawnMap> world_view(std::vector<PlacedMap> maps, const MapDrawOptions& look,
                                     Diagnostics& warnings) {
  std::vector<const TileMap*> all(maps.size());
  std::ranges::transform(maps, all.begin(), [](const PlacedMap& placed) { return &placed.map; });
  warn_of_unknown_names(all, look, warnings);
  return std::make_unique<WorldView>(std::move(maps), look, warnings);
}

}  // namespace scanloom
