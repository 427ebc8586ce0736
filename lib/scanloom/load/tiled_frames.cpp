#include "scanloom/load/tiled_frames.hpp"

#include <fmt/core.h>

#include "scanloom/base/path.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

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
  const Tile* tile = tileset.find(shown.tile);
  const bool has_own_image = tile != nullptr && !tile->image.empty();
  const ImageReference& sheet = has_own_image ? tile->image : tileset.image;
  const Rect area = has_own_image ? tile->area : tileset.tile_area(shown.tile, sheet.size);
  const auto image = area.empty() ? sheet.pixels : std::make_shared<const Image>(crop(*sheet.pixels, area));
  return {image, tiled_anchor(tileset, image->size()),
          shown.duration > 0 ? shown.duration : default_frame_duration, sheet.file};
}

}  // namespace

bool names_tiled_tileset(const std::string& path) {
  return file_extension(path) == ".tsx" || file_extension(path) == ".tsj";
}

std::vector<ClipFrame> load_tiled_frames(Loader& loader, const ClipSource& source,
                                         const ImageReadOptions& options) {
  const std::string& path = source.files.front();
  const std::shared_ptr<const Tileset> tileset = loader.once<Tileset>(
      path, [&] { return load_tiled_tileset(loader, path, options); }, "clip");
  std::vector<TileFrame> shown;
  for (const int id : in_file(path, [&] { return chosen_tile_ids(*tileset, source); })) shown.push_back({id});
  const Tile* only = shown.size() == 1 ? tileset->find(shown.front().tile) : nullptr;
  if (only != nullptr && !only->animation.empty()) shown = only->animation;
  std::vector<ClipFrame> frames;
  frames.reserve(shown.size());
  for (const TileFrame& frame : shown) frames.push_back(tiled_frame(*tileset, frame));
  return frames;
}

}  // namespace scanloom
