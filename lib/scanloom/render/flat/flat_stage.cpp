#include "scanloom/render/flat/flat_stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

/// Rounds down. What has moved past the limit of coordinates stays there.
Point whole_pixel_of(RealPoint position) {
  const auto whole = [](double value) {
    return static_cast<int>(std::floor(std::clamp<double>(value, -limits::coordinate, limits::coordinate)));
  };
  return {whole(position.x), whole(position.y)};
}

/// A scene's anchor is measured on the picture as drawn. A file's belongs to the art, and flips with it.
Point flat_anchor_of(const FlatSprite& sprite, const ClipFrame& frame) {
  const Size size = frame.image->size();
  if (sprite.anchor) {
    if (const Point* point = std::get_if<Point>(&*sprite.anchor)) return *point;
    const bool centred = std::get<FlatSprite::NamedAnchor>(*sprite.anchor) == FlatSprite::NamedAnchor::center;
    return {size.w / 2, centred ? size.h / 2 : size.h};
  }
  if (!frame.anchor) return {};
  return {sprite.flip_h ? size.w - 1 - frame.anchor->x : frame.anchor->x,
          sprite.flip_v ? size.h - 1 - frame.anchor->y : frame.anchor->y};
}

void check_sprite_cell(Point cell, Rect cells, size_t position) {
  if (cells.contains(cell)) return;
  throw Error(fmt::format("({},{}) is outside the map, whose cells run from ({},{}) to ({},{})", cell.x,
                          cell.y, cells.x, cells.y, cells.right() - 1, cells.bottom() - 1))
      .at(fmt::format("sprites[{}].cell", position))
      .hint(R"(take a cell of the map, and move the sprite from there with "at")");
}

/// Keeps a view inside a map along one axis, or centres a map that is the smaller.
int clamped_camera(int position, int view_length, int map_length) {
  const int slack = map_length - view_length;
  return slack < 0 ? slack / 2 : std::clamp(position, 0, slack);
}

/// Tiled turns a tile's frame one millisecond after it is due; a scene has them turn with its sprites.
int64_t map_clock(int64_t time) {
  return time + 1;
}

std::vector<DrawItem> items_touching(const std::vector<DrawItem>& items, Rect area) {
  std::vector<DrawItem> touching;
  std::ranges::copy_if(items, std::back_inserter(touching),
                       [&](const DrawItem& item) { return !intersect(item.area, area).empty(); });
  return touching;
}

void move_to_screen(std::vector<DrawItem>& items, Point shift, Rect clip) {
  for (DrawItem& item : items) {
    item.area = item.area.moved(shift);
    item.clip = clip;
  }
}

bool item_hides(const DrawItem& item, Rect area) {
  const bool opaque =
      item.blend == Blend::alpha && item.opacity == 255 && item.texture->alpha_kind() == AlphaKind::opaque;
  return (opaque || item.blend == Blend::copy) && item.area.contains(area);
}

}  // namespace

FlatStage::FlatStage(FlatScene scene, FlatArt art)
    : scene_(std::move(scene)),
      art_(std::move(art)),
      screen_(Rect::of(scene_.size ? *scene_.size : art_.map->bounds().size())),
      viewport_(scene_.camera.viewport.empty() ? screen_ : scene_.camera.viewport) {
  if (!screen_.contains(viewport_)) {
    throw Error(fmt::format("{}x{} at {},{} does not lie inside the screen of {}x{}", viewport_.w,
                            viewport_.h, viewport_.x, viewport_.y, screen_.w, screen_.h))
        .at("camera.viewport");
  }
  for (const Clip& clip : art_.clips) {
    for (const ClipFrame& frame : clip.frames())
      textures_.try_emplace(frame.image.get(), *frame.image, frame.file);
  }
  for (const FlatSprite& sprite : scene_.sprites) {
    if (sprite.cell) check_sprite_cell(*sprite.cell, art_.map->frame().cells, labels_.size());
    labels_.push_back(sprite_label(labels_.size(), sprite.name));
  }
}

Point FlatStage::place_of(const FlatSprite& sprite, int64_t time) const {
  const Point offset = whole_pixel_of(sprite.motion.at(time));
  if (!sprite.cell) return offset;
  const MapGeometry& frame = art_.map->frame();
  const Size box = frame.projection.box();
  return frame.cell_to_pixel(*sprite.cell) + Point{box.w / 2, box.h / 2} + offset;
}

Point FlatStage::camera_at(int64_t time) const {
  const FlatCamera& camera = scene_.camera;
  Point at = whole_pixel_of(camera.motion.at(time));
  if (camera.follow)
    at = at + place_of(scene_.sprites[*camera.follow], time) - Point{viewport_.w / 2, viewport_.h / 2};
  if (!camera.clamp) return at;
  const Rect map = art_.map->bounds();
  return {clamped_camera(at.x, viewport_.w, map.w), clamped_camera(at.y, viewport_.h, map.h)};
}

Point FlatStage::shift_of(SpriteSpace space, int64_t time) const {
  if (space == SpriteSpace::screen) return {};
  return space == SpriteSpace::view ? viewport_.corner() : viewport_.corner() - camera_at(time);
}

DrawItem FlatStage::sprite_item(size_t position, int64_t time) const {
  const FlatSprite& sprite = scene_.sprites[position];
  const ClipFrame& frame = art_.clips[sprite.clip].frame_at(time);
  const Point place = place_of(sprite, time);
  DrawItem item{&texture_of(frame), Rect::at(place - flat_anchor_of(sprite, frame), frame.image->size())};
  item.flips = {false, sprite.flip_h, sprite.flip_v};
  item.blend = sprite.blend;
  item.opacity = sprite.opacity;
  item.feet = sprite.anchor || frame.anchor ? place.y : item.area.bottom();
  item.label = labels_[position];
  return item;
}

Rect FlatStage::sprite_box(size_t position, int64_t time) const {
  return sprite_item(position, time).area.moved(shift_of(scene_.sprites[position].space, time));
}

std::vector<DrawItem> FlatStage::sprite_items(SpriteSpace space, int64_t time) const {
  std::vector<DrawItem> items;
  for (size_t i = 0; i < scene_.sprites.size(); ++i) {
    if (scene_.sprites[i].space == space) items.push_back(sprite_item(i, time));
  }
  const ProjectionKind kind = art_.map ? art_.map->frame().projection.kind : ProjectionKind::square;
  if (space == SpriteSpace::world && kind != ProjectionKind::square)
    std::ranges::stable_sort(items, {}, &DrawItem::feet);
  return items;
}

DrawItem FlatStage::texture_item(int64_t time) const {
  const FlatTexture& layer = *scene_.texture;
  const Texture& texture = texture_of(art_.clips[layer.clip].frame_at(time));
  const Point camera = camera_at(time);
  const Point origin =
      whole_pixel_of(layer.motion.at(time) - RealPoint{camera.x * layer.parallax, camera.y * layer.parallax});
  const Point overhang{floor_mod(-origin.x, texture.size().w), floor_mod(-origin.y, texture.size().h)};
  DrawItem item{&texture, Rect::at(viewport_.corner() - overhang,
                                   {viewport_.w + overhang.x, viewport_.h + overhang.y})};
  item.label = "the texture";
  item.clip = viewport_;
  return item;
}

DrawList FlatStage::list_at(int64_t time) const {
  std::vector<DrawItem> below;
  if (scene_.texture) below.push_back(texture_item(time));
  std::vector<DrawItem> above = sprite_items(SpriteSpace::view, time);
  move_to_screen(above, shift_of(SpriteSpace::view, time), viewport_);
  std::ranges::copy(sprite_items(SpriteSpace::screen, time), std::back_inserter(above));

  return [this, time, below, above, world = sprite_items(SpriteSpace::world, time),
          shift = shift_of(SpriteSpace::world, time)](Rect area) {
    const Rect seen = intersect(area, viewport_).moved(Point{} - shift);
    std::vector<DrawItem> items = items_touching(world, seen);
    if (art_.map && !seen.empty()) items = art_.map->items(seen, map_clock(time), items);
    move_to_screen(items, shift, viewport_);
    items.insert(items.begin(), below.begin(), below.end());
    std::ranges::copy(items_touching(above, area), std::back_inserter(items));
    return items;
  };
}

bool FlatStage::is_covered(int64_t time) const {
  const bool fills_screen = viewport_ == screen_;
  if (fills_screen && scene_.texture && item_hides(texture_item(time), screen_)) return true;
  if (fills_screen && art_.map && art_.map->covers(screen_.moved(camera_at(time)))) return true;
  for (size_t i = 0; i < scene_.sprites.size(); ++i) {
    const SpriteSpace space = scene_.sprites[i].space;
    if (!fills_screen && space != SpriteSpace::screen) continue;
    if (item_hides(sprite_item(i, time), screen_.moved(Point{} - shift_of(space, time)))) return true;
  }
  return false;
}

}  // namespace scanloom
