#include "scanloom/commands/level/level_assets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/level/ldtk_ground.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/anchored_tileset.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/ops/terrain/drawn_sheets.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"
#include "scanloom/ops/terrain/transitions.hpp"

namespace scanloom {
namespace {

constexpr int road_tile_count = 16;

/// A picture of 16 tiles in a row, in one or more rows, or of 4 x 4.
std::vector<Frame> road_frames_of_picture(const Image& picture, Size tile) {
  const bool in_rows = picture.width() == road_tile_count * tile.w && picture.height() % tile.h == 0;
  if (!in_rows && picture.size() != Size{4 * tile.w, 4 * tile.h}) {
    throw Error(fmt::format("{}x{} is not 16 x 1 or 4 x 4 tiles of {}x{}", picture.width(), picture.height(),
                            tile.w, tile.h))
        .hint(
            "`scanloom transitions --layout road` makes them of a texture, as diamonds if the terrain has "
            "them");
  }
  return cut_grid({{picture}}, tile);
}

void check_road_tileset(const Tileset& tileset) {
  const auto count = tileset.image.empty() ? std::ssize(tileset.tiles) : tileset.id_count();
  if (count > 0 && count % road_tile_count == 0 && count == tileset.id_count()) return;
  throw Error(fmt::format("a road or river has 16 tiles, or 16 for each variant, and this has {}", count))
      .hint("tile n is for the connected sides W=1, N=2, E=4 and S=8 that add up to n");
}

class LevelAssetLoader {
 public:
  LevelAssetLoader(Loader& loader, std::string level_path, std::string map_path, PictureSaver* pictures)
      : loader_(loader),
        level_path_(std::move(level_path)),
        map_path_(std::move(map_path)),
        pictures_(pictures) {}

  std::unique_ptr<GroundArt> ground(const Level& level) {
    if (level.ldtk)
      return std::make_unique<RuledGround>(loader_, level, existing(level_path_, level.ldtk->project),
                                           map_path_);
    const std::string path = existing(level_path_, level.terrain);
    const AssetKind kind =
        loader_.parse(path, [&](const Bytes& bytes, Diagnostics&) { return identify(bytes, path).kind; });
    if (kind == AssetKind::map) {
      throw Error("this is a map, not a terrain set or a tileset")
          .in(path)
          .hint(R"(save its tileset with Tiled's Export Tileset As, or give an LDtk project as "ldtk")");
    }
    if (kind != AssetKind::map_tileset) return terrain_set_ground(level, terrain(path));
    return wang_ground(level, {.source = from_map(path), .tileset = load_map_tileset(loader_, path)});
  }

  LegendCells cells(const Level& level) {
    const CellSource& source = level.cells;
    if (source.kind == CellSource::Kind::rows) {
      return cells_from_rows({source.rows.begin(), source.rows.end()}, symbol_lookup(level.legend));
    }
    const std::string path = existing(level_path_, source.path);
    if (source.kind == CellSource::Kind::heights) {
      return in_file(path, [&] { return cells_from_heights(load_image(loader_, path), source.bands); });
    }
    if (source.kind == CellSource::Kind::image) {
      const LegendLookup colors = color_lookup(level.legend);
      return in_file(path, [&] { return cells_from_colors(load_image(loader_, path), colors); });
    }
    const LegendLookup symbols = symbol_lookup(level.legend);
    const bool space_is_empty = symbols.contains(' ') && !level.legend[symbols.at(' ')].terrain;
    return loader_.parse(path, [&](const Bytes& bytes, Diagnostics& warnings) {
      return space_is_empty ? cells_from_trimmed_text(file_text(bytes), symbols, warnings)
                            : cells_from_text(file_text(bytes), symbols);
    });
  }

  Tileset road(const std::string& reference, const Projection& projection) {
    const std::string path = existing(level_path_, reference);
    Tileset tileset = in_file(path, [&] {
      return kind_by_name(path) == AssetKind::map_tileset ? tiled_road(path) : drawn_road(path, projection);
    });
    in_file(path, [&] { check_road_tileset(tileset); });
    if (tileset.tile.w != projection.tile.w) {
      loader_.diagnostics.warn(
          fmt::format("{}: its tiles are {} pixels wide, and the level's cells {}; make both "
                      "with `scanloom transitions --iso`, or neither",
                      path, tileset.tile.w, projection.tile.w));
    }
    return tileset;
  }

  ObjectTiles objects(const std::string& reference) {
    const std::string path = existing(level_path_, reference);
    ObjectTiles tiles;
    if (kind_by_name(path) == AssetKind::map_tileset) {
      tiles.listed = {.source = from_map(path), .tileset = load_map_tileset(loader_, path)};
      for (const Tile& tile : tiles.listed.tileset.tiles) {
        tiles.names.resize(tile.id);
        tiles.names.push_back(tile.type);
      }
      return tiles;
    }
    std::vector<Frame> frames = load_frames(loader_, path).frames;
    tiles.anchors_inside =
        std::ranges::none_of(frames, [](const Frame& frame) { return frame.anchor.has_value(); });
    for (Frame& frame : frames) {
      if (!frame.anchor) frame.anchor = Point{frame.image.width() / 2, frame.image.height() - 1};
      tiles.names.push_back(frame.name);
    }
    tiles.listed.tileset = saved_sheet(path, frames, /*even_sides=*/true);
    return tiles;
  }

 private:
  static inline const ImageReadOptions in_a_map{.as_stored = true};

  TerrainSet terrain(const std::string& path) {
    TerrainSet set = in_file(
        path, [&] { return decode_terrain_set(load_document(loader_, path, AssetKind::terrain_set)); });
    std::vector<Image> sheets(set.terrains.size());
    for (size_t n = 0; n < set.terrains.size(); ++n) {
      std::string& image = set.terrains[n].image;
      if (set.base.empty() && !image.empty())
        sheets[n] = to_rgba(load_image(loader_, existing(path, image), in_a_map));
      if (n > 0) image = terrain_picture(path, overlay_tileset(set, set.terrains[n]).image);
    }
    const auto bases = std::make_shared<const Image>(
        set.base.empty() ? in_file(path, [&] { return base_tiles_of_sheets(set, sheets); })
                         : load_image(loader_, existing(path, set.base), in_a_map));
    set.base =
        set.base.empty() ? saved_picture(bases, "ground") : terrain_picture(path, base_tileset(set).image);
    set.see_through = set.layout == SheetLayout::blob && has_see_through_base(set, *bases);
    return set;
  }

  std::string saved_picture(const std::shared_ptr<const Image>& pixels, const std::string& name) {
    return pictures_ != nullptr ? file_name(pictures_->save(pixels, name)) : name;
  }

  [[nodiscard]] std::string from_map(const std::string& path) const {
    return loader_.files.reference(map_path_, path);
  }

  [[nodiscard]] std::string existing(const std::string& from_file, const std::string& reference) const {
    std::string path = loader_.files.resolve(from_file, reference);
    if (loader_.files.is_file(path)) return path;
    if (loader_.files.is_folder(path))
      throw Error(path + " is a folder").in(from_file).hint("name the file in it");
    std::string advice = loader_.files.advice_on_absent(path);
    if (advice.empty() && !reference.starts_with("$out"))
      advice = fmt::format("\"{}\" is relative to this file", reference);
    throw Error("there is no file " + path).in(from_file).hint(advice);
  }

  /// Holds a picture to the size that its terrain.json implies, and returns the map's path to it.
  std::string terrain_picture(const std::string& terrain_path, const ImageReference& image) {
    const std::string path = existing(terrain_path, image.path);
    const Size size = open_rows(loader_, path, in_a_map)->layout().size;
    if (size == image.size) return from_map(path);
    throw Error(fmt::format("it is {}x{}, and {} needs {}x{}", size.w, size.h, terrain_path, image.size.w,
                            image.size.h))
        .in(path)
        .hint("run `scanloom transitions` again");
  }

  /// A copy for the map to hold, since its tiles get direction flags.
  Tileset tiled_road(const std::string& path) {
    Tileset tileset = load_map_tileset(loader_, path);
    const auto check = [&](const ImageReference& image) {
      if (!image.embedded.empty())
        throw Error("its picture is embedded").hint("save that as a file of its own");
      if (!image.path.empty()) static_cast<void>(existing(path, image.path));
    };
    check(tileset.image);
    for (const Tile& tile : tileset.tiles) check(tile.image);
    if (const std::optional<Error> unread = unread_part(tileset))
      loader_.diagnostics.warn(fmt::format("{}: {}; that part is not copied", path, unread->what()));
    change_paths(tileset, rebasing(loader_.files, path, map_path_));
    return tileset;
  }

  /// Tiles of a cell's size cover it, whatever their anchors; others stand on its centre.
  Tileset drawn_road(const std::string& path, const Projection& projection) {
    const Size tile = projection.tile;
    std::vector<Frame> frames = load_frames(loader_, path).frames;
    if (frames.size() == 1 && !frames[0].anchor) frames = road_frames_of_picture(frames[0].image, tile);
    for (Frame& frame : frames) {
      if (frame.image.size() == tile || !frame.anchor)
        frame.anchor = Point{frame.image.width() / 2, frame.image.height() / 2};
    }
    Tileset tileset = saved_sheet(path, frames);
    tileset.offset = tileset.offset + Point{tile.w / 2, tile.h / 2 - tile.h};
    return tileset;
  }

  Tileset saved_sheet(const std::string& source, const std::vector<Frame>& frames, bool even_sides = false) {
    if (frames.empty()) throw Error("it has no tiles").in(source);
    AnchoredTileset made = in_file(source, [&] { return anchored_tileset(frames, even_sides); });
    made.tileset.name = sheet_names_.take(file_stem(source));
    made.tileset.image.path =
        saved_picture(std::make_shared<const Image>(std::move(made.sheet)), made.tileset.name);
    return made.tileset;
  }

  Loader& loader_;
  std::string level_path_;
  std::string map_path_;
  PictureSaver* pictures_;
  UniqueNames sheet_names_{UniqueNames::Of::files};
};

}  // namespace

LevelAssets prepare_level_assets(Loader& loader, const Level& level, const std::string& level_path,
                                 const std::string& map_path, PictureSaver* pictures) {
  LevelAssetLoader load(loader, level_path, map_path, pictures);
  LevelAssets assets{load.ground(level), {}};
  const Projection& projection = assets.ground->projection;
  assets.cells = level.cells.kind == CellSource::Kind::generated ? generate_cells(level, projection.kind)
                                                                 : LevelCells{load.cells(level)};
  for (const std::string& path : level.road_tilesets) assets.roads.push_back(load.road(path, projection));
  for (const std::string& path : level.object_tilesets) assets.objects.push_back(load.objects(path));
  return assets;
}

}  // namespace scanloom
