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
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/sheet/choose_frames.hpp"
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

Sprite load_map_tiles(const Loader& shared, const std::string& path, const ImageReadOptions& options) {
  // Loader::once is for one thread.
  Loader loader(shared.files, shared.diagnostics, shared.workers);
  const Tileset tileset = load_map_tileset(loader, path, options);
  Sprite sprite;
  for (const ClipFrame& tile : chosen_tiles(tileset, {.files = {path}}))
    sprite.frames.push_back({*tile.image, 0, tile.anchor});
  warn_of_tile_faults(tileset, path, loader.diagnostics);
  return sprite;
}

}  // namespace

Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  return loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) {
    const Identity found = identify(bytes, path);
    if (found.has_frames() && found.kind != AssetKind::image) {
      Sprite sheet = found.kind == AssetKind::tileset
                         ? load_sheet_tiles(loader, path, decode_tile_sheet(*found.json), options)
                     : found.kind == AssetKind::atlas ? load_atlas(loader, path, *found.json, options)
                                                      : load_map_tiles(loader, path, options);
      if (options.frame) return only_frame(std::move(sheet), *options.frame);
      return sheet;
    }
    if (!found.json || found.kind != AssetKind::unknown)
      return decode_image_file(loader, path, options, std::move(bytes), warnings);
    throw Error(R"(this JSON is neither a tileset, with "image" and "tiles", nor an atlas, with "frames")")
        .hint("make one with `scanloom tileset` or `scanloom atlas`");
  });
}

}  // namespace scanloom
