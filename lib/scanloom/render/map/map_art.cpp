#include "scanloom/render/map/map_art.hpp"

#include <algorithm>
#include <set>

#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {

const Texture& TileArt::at(int64_t time) const {
  if (frames.size() == 1 || time < 1) return *frames.front();
  const int64_t phase = ends.size() == frames.size() ? (time - 1) % ends.back() : time - 1;
  return *frames[std::ranges::upper_bound(ends, phase) - ends.begin()];
}

PlacedTile::PlacedTile(const TileArt& art, const TilePlacement& placement)
    : art_(&art),
      placement_(placement),
      first_(place_tile(*art.frames.front(), *art.tileset, placement)),
      solid_(first_.area) {
  for (const Texture* frame : art.frames) {
    const DrawItem item = frame == first_.texture ? first_ : place_tile(*frame, *art.tileset, placement);
    const bool opaque = frame->alpha_kind() == AlphaKind::opaque && (!item.warp || item.warp->clamps);
    reach_ = unite(reach_, item.area);
    solid_ = opaque ? intersect(solid_, item.area) : Rect{};
  }
}

DrawItem PlacedTile::at(int64_t time) const {
  const Texture& frame = art_->at(time);
  if (frame.size() != first_.texture->size()) return place_tile(frame, *art_->tileset, placement_);
  DrawItem item = first_;
  item.texture = &frame;
  return item;
}

const Texture& MapTextures::solid(Rgba color) {
  constexpr Size patch{128, 32};
  const auto known = solids_.find(color.packed());
  if (known != solids_.end()) return known->second;
  return *in_order_.emplace_back(
      &solids_.try_emplace(color.packed(), filled_image(patch, color), "").first->second);
}

const Texture& MapTextures::part(const ImageReference& image, Rect area) {
  const auto [entry, is_new] = parts_.try_emplace({image.pixels.get(), area.x, area.y, area.w, area.h},
                                                  *image.pixels, area, image.file);
  if (is_new) in_order_.push_back(&entry->second);
  return entry->second;
}

const Texture& MapArt::tile_texture(const Tileset& tileset, int id) {
  const Tile* tile = tileset.find(id);
  if (tile == nullptr || tile->image.empty())
    return texture(tileset.image, tileset.tile_area(id, tileset.image.size));
  return texture(tile->image, tile->area.empty() ? Rect::of(tile->image.size) : tile->area);
}

const TileArt& MapArt::tile(Gid gid) {
  const auto [entry, is_new] = tiles_.try_emplace(gid & gid_id_mask);
  TileArt& art = entry->second;
  if (!is_new) return art;
  const MapTile found = tile_of(map_, gid);
  const Tileset& tileset = found.owner->tileset;
  const Texture& own = tile_texture(tileset, found.id);
  art = {&tileset, own.size()};
  if (const Tile* described = tileset.find(found.id)) {
    for (const TileFrame& frame : described->animation) {
      art.frames.push_back(&tile_texture(tileset, frame.tile));
      if (frame.duration == 0) break;
      art.ends.push_back((art.ends.empty() ? 0 : art.ends.back()) + frame.duration);
    }
  }
  if (art.frames.empty()) art.frames = {&own};
  return art;
}

Timeline MapArt::timeline() const {
  std::set<std::vector<int>> rhythms;
  for (const auto& entry : tiles_) {
    const TileArt& art = entry.second;
    std::vector<int> durations(art.frames.size(), default_frame_duration);
    for (size_t i = 0; i < art.ends.size(); ++i)
      durations[i] = static_cast<int>(art.ends[i] - (i > 0 ? art.ends[i - 1] : 0));
    rhythms.insert(std::move(durations));
  }
  Timeline all;
  for (const std::vector<int>& durations : rhythms) all = merge_timelines(all, frames_timeline(durations));
  return all;
}

}  // namespace scanloom
