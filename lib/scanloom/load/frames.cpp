#include "scanloom/load/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/json.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/load/console_art.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/slices.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/sheet/choose_frames.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/ops/sheet/sprite_parts.hpp"

namespace scanloom {
namespace {

struct AtlasPageFile {
  std::string path;
  AtlasPage page;
};

/// As in PixiJS, only the first page's list counts: other packers have every page list all the rest.
std::vector<AtlasPageFile> load_atlas_pages(Loader& loader, const std::string& path, const Json& document,
                                            Diagnostics& warnings) {
  std::vector<AtlasPageFile> pages;
  for (AtlasPage& page : decode_atlas_pages(document, warnings)) pages.push_back({path, std::move(page)});
  std::set<std::string> seen{normal_path(path)};
  for (const std::string& reference : std::vector(pages[0].page.other_pages)) {
    const std::string other = loader.files.resolve(path, reference);
    if (!seen.insert(other).second) continue;
    const auto decode = [](const Bytes& bytes, Diagnostics& own) {
      return decode_atlas_pages(Json::parse(bytes), own);
    };
    for (AtlasPage& page : loader.parse(other, decode)) pages.push_back({other, std::move(page)});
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
  append_slices(page.slices, static_cast<int>(sprite.frames.size()), static_cast<int>(page.frames.size()),
                sprite.slices);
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
  Tag tag{animation.name, {}, animation.repeat, animation.ping_pong};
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

/// The untrimmed frames of the sheet JSON `document`, read from `path`, then those of the pages that it
/// lists. A frame's name is its key less any image extension: unique, and safe as a path under an output
/// folder. Animations become tags.
SpritePart load_atlas(Loader& loader, const std::string& path, const Json& document,
                      const ImageReadOptions& options, Diagnostics& warnings) {
  return in_file(path, [&] {
    const std::vector<AtlasPageFile> pages = load_atlas_pages(loader, path, document, warnings);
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
    sprite.slices = slices_within(sprite.slices, 0, static_cast<int>(sprite.frames.size()));
    // Ours has its anchors on its frames, or none on purpose.
    if (!is_own_atlas(document)) anchor_on_slice_pivot(sprite);
    return SpritePart{"", std::move(sprite), pages[0].page.scale};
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

SpritePart decode_frames(Loader& loader, const std::string& path, const ImageReadOptions& options,
                         Bytes bytes, Diagnostics& warnings) {
  const Identity found = identify(bytes, path);
  if (found.has_frames() && found.kind != AssetKind::image) {
    SpritePart sheet;
    if (found.kind == AssetKind::atlas) {
      sheet = load_atlas(loader, path, *found.json, options, warnings);
    } else if (found.kind == AssetKind::console_art) {
      sheet.sprite = load_console_art(loader, path, *found.json);
    } else {
      sheet.sprite = found.kind == AssetKind::tileset
                         ? load_sheet_tiles(loader, path, decode_tile_sheet(*found.json), options)
                         : load_map_tiles(loader, path, options);
    }
    if (options.frame) sheet.sprite = only_frame(std::move(sheet.sprite), *options.frame);
    return sheet;
  }
  if (!found.json || found.kind != AssetKind::unknown)
    return {"", decode_image_file(loader, path, options, std::move(bytes), warnings)};
  throw Error(R"(this JSON is neither a tileset, with "image" and "tiles", nor an atlas, with "frames")")
      .hint("make one with `scanloom tileset` or `scanloom atlas`");
}

}  // namespace

Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  return loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) {
    return decode_frames(loader, path, options, std::move(bytes), warnings).sprite;
  });
}

std::vector<SpritePart> load_sprite_parts(Loader& loader, const std::string& path,
                                          const ImageReadOptions& options, const PartChoice& choice) {
  return loader.parse(path, [&](Bytes bytes, Diagnostics& warnings) {
    const ImageFormat* const format = image_format_of(bytes, file_extension(path));
    const bool layered = format != nullptr && format->name == "aseprite";
    if (layered) warnings.note(Need::layers);
    std::vector<SpritePart> parts;
    if (layered && choice.split_layers) {
      parts = decode_aseprite_layers(bytes, warnings, options.layers);
      for (SpritePart& part : parts) {
        if (options.frame) part.sprite = only_frame(std::move(part.sprite), *options.frame);
      }
    } else {
      parts.push_back(decode_frames(loader, path, options, std::move(bytes), warnings));
    }
    if (!layered && !options.layers.only.empty()) {
      throw Error(fmt::format("there is no layer named \"{}\"", options.layers.only[0]))
          .hint("only Aseprite files have layers to choose from");
    }
    if (!choice.slice_names.empty() || (choice.slices && (layered || !parts[0].sprite.slices.empty()))) {
      warnings.note(Need::slices);
      parts = cut_slices(parts, choice.slice_names);
    }
    name_parts_as_files(parts, warnings);
    return parts;
  });
}

}  // namespace scanloom
