#include "scanloom/ops/sheet/choose_frames.hpp"

#include <fmt/format.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

size_t chosen_position(const FramePool& pool, const FrameChoice& choice) {
  if (const int* position = std::get_if<int>(&choice)) {
    if (*position < std::ssize(pool.frames)) return *position;
    throw Error(
        fmt::format("there is no frame {} among {}", *position, counted(std::ssize(pool.frames), "frame")))
        .hint("frames count from 0");
  }
  const auto& name = std::get<std::string>(choice);
  const auto found = pool.position_of_name.find(name);
  if (found != pool.position_of_name.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& entry : pool.position_of_name) names.push_back(entry.first);
  throw Error(fmt::format("there is no frame named \"{}\"", name))
      .hint(names.empty() ? "only an atlas names its frames; give a number" : suggest(name, names));
}

std::vector<FrameChoice> animation_choices(const FramePool& pool, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Tag& tag : pool.tags) {
    if (tag.name == name && !tag.frames.empty()) return {tag.frames.begin(), tag.frames.end()};
    names.emplace_back(tag.name);
  }
  throw Error(fmt::format("there is no animation named \"{}\"", name))
      .hint(names.empty() ? "the file names none" : suggest(name, names));
}

std::vector<int> chosen_tile_ids(const Tileset& tileset, const ClipSource& source) {
  const auto refuse_name = [](const std::string& name) {
    return Error(fmt::format("a Tiled tileset has no names such as \"{}\"", name)).hint("give a tile's id");
  };
  if (!source.animation.empty()) throw refuse_name(source.animation);
  std::vector<int> ids;
  for (const FrameChoice& choice : source.frames) {
    if (const auto* name = std::get_if<std::string>(&choice)) throw refuse_name(*name);
    ids.push_back(std::get<int>(choice));
    if (!has_tile(tileset, ids.back())) throw Error(fmt::format("there is no tile {}", ids.back()));
  }
  if (!ids.empty()) return ids;
  for (int id = 0, count = tileset.id_count(); id < count; ++id) {
    if (has_tile(tileset, id)) ids.push_back(id);
  }
  if (ids.empty()) throw Error("it has no tiles");
  if (source.first_of_sheet) ids.resize(1);
  return ids;
}

/// The pixel that Tiled puts at a tile object's position, when the tileset says which.
std::optional<Point> tiled_anchor(const Tileset& tileset, Size tile) {
  if (tileset.alignment == Alignment::unspecified) return std::nullopt;
  const int ninth = static_cast<int>(tileset.alignment) - static_cast<int>(Alignment::top_left);
  return Point{ninth % 3 * tile.w / 2, ninth / 3 * tile.h / 2} - tileset.offset;
}

ClipFrame tiled_frame(const Tileset& tileset, TileFrame shown) {
  if (const std::optional<Error> fault = picture_fault(tileset, shown.tile)) throw Error(*fault);
  const Tile* tile = tileset.find(shown.tile);
  const bool has_own_image = tile != nullptr && !tile->image.empty();
  const ImageReference& sheet = has_own_image ? tile->image : tileset.image;
  const Rect area = has_own_image ? tile->area : tileset.tile_area(shown.tile, sheet.size);
  const auto image = area.empty() ? sheet.pixels : std::make_shared<const Image>(crop(*sheet.pixels, area));
  return {image, tiled_anchor(tileset, image->size()),
          shown.duration > 0 ? shown.duration : default_frame_duration, sheet.file};
}

}  // namespace

void add_to_pool(const std::shared_ptr<const Sprite>& sprite, const std::string& path, FramePool& pool) {
  pool.plays = pool.frames.empty() ? sprite->plays : 0;
  for (Tag tag : sprite->tags) {
    for (int& position : tag.frames) position += static_cast<int>(pool.frames.size());
    pool.tags.push_back(std::move(tag));
  }
  for (const Frame& frame : sprite->frames) {
    if (!frame.name.empty()) pool.position_of_name.try_emplace(frame.name, pool.frames.size());
    pool.frames.push_back({std::shared_ptr<const Image>(sprite, &frame.image), frame.anchor,
                           frame.duration > 0 ? frame.duration : default_frame_duration, path});
  }
}

std::vector<ClipFrame> chosen_frames(const FramePool& pool, const ClipSource& source) {
  std::vector<FrameChoice> choices =
      source.animation.empty() ? source.frames : animation_choices(pool, source.animation);
  if (choices.empty() && source.first_of_sheet && pool.sheet) choices = {0};
  if (choices.empty()) return pool.frames;
  std::vector<ClipFrame> frames;
  frames.reserve(choices.size());
  for (const FrameChoice& choice : choices) frames.push_back(pool.frames[chosen_position(pool, choice)]);
  return frames;
}

Clip timed_clip(std::vector<ClipFrame> frames, const std::vector<int>& durations) {
  if (durations.size() > 1 && durations.size() != frames.size()) {
    throw Error(
        fmt::format("there are {} durations for {}", durations.size(), counted(std::ssize(frames), "frame")))
        .hint("give one for each, or one for all");
  }
  for (size_t i = 0; i < frames.size() && !durations.empty(); ++i)
    frames[i].duration = durations[i % durations.size()];
  return Clip(std::move(frames));
}

std::vector<ClipFrame> chosen_tiles(const Tileset& tileset, const ClipSource& source) {
  std::vector<TileFrame> shown;
  for (const int id : chosen_tile_ids(tileset, source)) shown.push_back({id});
  const Tile* only = shown.size() == 1 ? tileset.find(shown.front().tile) : nullptr;
  if (only != nullptr && !only->animation.empty()) {
    if (const std::optional<Error> fault = tile_fault(tileset, only->id)) throw Error(*fault);
    shown = only->animation;
  }
  std::vector<ClipFrame> frames;
  frames.reserve(shown.size());
  for (const TileFrame& frame : shown) frames.push_back(tiled_frame(tileset, frame));
  return frames;
}

}  // namespace scanloom
