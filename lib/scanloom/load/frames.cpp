#include "scanloom/load/frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/json.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

/// The untrimmed frames of the sheet JSON `document`, read from `path`, then those of the pages that it
/// lists. A frame's name is its key less any image extension: unique, and safe as a path under an output
/// folder. Animations become tags.
Sprite load_atlas(Loader& loader, const std::string& path, const Json& document,
                  const ImageReadOptions& options = {});

struct AtlasPageFile {
  std::string path;
  AtlasPage page;
};

/// As in PixiJS, only the first page's list counts: other packers have every page list all the rest.
std::vector<AtlasPageFile> load_atlas_pages(Loader& loader, const std::string& path, const Json& document) {
  std::vector<AtlasPageFile> pages{{path, decode_atlas_page(document)}};
  std::set<std::string> seen{normal_path(path)};
  for (const std::string& reference : std::vector(pages[0].page.other_pages)) {
    const std::string other = loader.files.resolve(path, reference);
    if (!seen.insert(other).second) continue;
    pages.push_back({other, loader.parse(other, [](const Bytes& bytes, Diagnostics&) {
                       return decode_atlas_page(Json::parse(bytes));
                     })});
  }
  return pages;
}

void check_atlas_totals(const std::vector<AtlasPageFile>& pages) {
  int64_t frames = 0;
  int64_t pixels = 0;
  for (const AtlasPageFile& file : pages) {
    limits::check(frames += std::ssize(file.page.frames), limits::frames, "frames");
    for (const AtlasFrame& frame : file.page.frames) pixels += frame.source_size.area();
  }
  limits::check(pixels, limits::image_pixels, "pixels of frames");
}

std::string atlas_key_to_name(const std::string& key) {
  std::string name = lexical_path(is_image_extension(file_extension(key)) ? without_extension(key) : key);
  if (!is_under(name, ".") || name.find('\0') != std::string::npos) {
    throw Error(fmt::format("the frame key \"{}\" cannot name a file inside a folder", key))
        .hint("rename it");
  }
  return name;
}

void add_atlas_frames(Loader& loader, const AtlasPageFile& file, const ImageReadOptions& options,
                      Sprite& sprite) {
  const AtlasPage& page = file.page;
  const Image sheet = load_image(loader, loader.files.resolve(file.path, page.image), options);
  if (page.size && *page.size != sheet.size()) {
    throw Error(fmt::format("the frames were packed for {}x{}, but {} is {}x{}", page.size->w, page.size->h,
                            page.image, sheet.width(), sheet.height()))
        .at("meta.size")
        .hint("export both files again");
  }
  for (const AtlasFrame& frame : page.frames) {
    sprite.frames.push_back(cut_atlas_frame(sheet, frame));
    sprite.frames.back().name = atlas_key_to_name(frame.key);
  }
}

std::map<std::string, int> atlas_positions_by_name(const Sprite& sprite) {
  std::map<std::string, int> positions;
  for (int i = 0; i < std::ssize(sprite.frames); ++i) {
    if (!positions.emplace(sprite.frames[i].name, i).second) {
      throw Error(fmt::format("two frames are named \"{}\"", sprite.frames[i].name)).hint("rename one");
    }
  }
  return positions;
}

Tag atlas_animation_to_tag(const AtlasAnimation& animation, const std::map<std::string, int>& positions) {
  Tag tag{animation.name, {}};
  for (const std::string& key : animation.keys) {
    const auto found = positions.find(atlas_key_to_name(key));
    if (found == positions.end()) {
      throw Error(fmt::format("no frame has the key \"{}\"", key))
          .at("animations." + animation.name)
          .hint("of an atlas with several pages, give the first");
    }
    tag.frames.push_back(found->second);
  }
  return tag;
}

Sprite load_atlas(Loader& loader, const std::string& path, const Json& document,
                  const ImageReadOptions& options) {
  return in_file(path, [&] {
    const std::vector<AtlasPageFile> pages = load_atlas_pages(loader, path, document);
    check_atlas_totals(pages);
    Sprite sprite;
    for (const AtlasPageFile& file : pages) {
      in_file(file.path, [&] { add_atlas_frames(loader, file, options, sprite); });
    }
    const std::map<std::string, int> positions = atlas_positions_by_name(sprite);
    for (const AtlasPageFile& file : pages) {
      for (const AtlasAnimation& animation : file.page.animations) {
        sprite.tags.push_back(
            in_file(file.path, [&] { return atlas_animation_to_tag(animation, positions); }));
      }
    }
    return sprite;
  });
}

Sprite load_sheet_tiles(Loader& loader, const std::string& path, const TileSheet& sheet,
                        const ImageReadOptions& options) {
  const std::string image = loader.files.resolve(path, sheet.image);
  if (!loader.files.is_file(image)) {
    throw Error("there is no file " + image).at("image").hint("the path is relative to the tileset");
  }
  return cut_tiles(load_image(loader, image, options), sheet);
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
  const Tile* tile = tileset.find(shown.tile);
  const bool has_own_image = tile != nullptr && !tile->image.empty();
  const ImageReference& sheet = has_own_image ? tile->image : tileset.image;
  const Rect area = has_own_image ? tile->area : tileset.tile_area(shown.tile, sheet.size);
  const auto image = area.empty() ? sheet.pixels : std::make_shared<const Image>(crop(*sheet.pixels, area));
  return {image, tiled_anchor(tileset, image->size()),
          shown.duration > 0 ? shown.duration : default_frame_duration, sheet.file};
}

}  // namespace

bool is_frames_extension(std::string_view extension) {
  return extension == ".json" || is_image_extension(extension);
}

Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  if (file_extension(path) != ".json") return load_sprite(loader, path, options);
  return loader.parse(path, [&](const Bytes& bytes, Diagnostics&) {
    const Json document = Json::parse(bytes);
    if (is_tile_sheet(document)) return load_sheet_tiles(loader, path, decode_tile_sheet(document), options);
    if (is_atlas_json(document)) return load_atlas(loader, path, document, options);
    throw Error(R"(this JSON is neither a tileset, with "image" and "tiles", nor an atlas, with "frames")")
        .hint("make one with `scanloom tileset` or `scanloom atlas`");
  });
}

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
