#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/map/level_json.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/level/build_level.hpp"
#include "scanloom/ops/sheet/anchored_tileset.hpp"
#include "scanloom/ops/sheet/cut.hpp"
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
  LevelAssetLoader(Loader& loader, std::string level_path, std::string map_path, Compression compression)
      : loader_(loader),
        level_path_(std::move(level_path)),
        map_path_(std::move(map_path)),
        compression_(compression) {}

  TerrainSet terrain(const std::string& reference) {
    const std::string path = existing(level_path_, reference);
    TerrainSet set = in_file(
        path, [&] { return decode_terrain_set(load_document(loader_, path, AssetKind::terrain_set)); });
    const std::string base = existing(path, set.base);
    set.base = terrain_picture(path, base_tileset(set).image);
    if (set.layout == SheetLayout::blob)
      set.see_through = has_see_through_base(set, load_image(loader_, base, in_a_map));
    for (size_t n = 1; n < set.terrains.size(); ++n) {
      set.terrains[n].image = terrain_picture(path, overlay_tileset(set, set.terrains[n]).image);
    }
    return set;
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
    return loader_.parse(
        path, [&](const Bytes& bytes, Diagnostics&) { return cells_from_text(file_text(bytes), symbols); });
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

  MapTileset objects(const std::string& reference) {
    const std::string path = existing(level_path_, reference);
    if (kind_by_name(path) == AssetKind::map_tileset)
      return {.source = from_map(path), .tileset = load_map_tileset(loader_, path)};
    std::vector<Frame> frames = load_frames(loader_, path).frames;
    for (Frame& frame : frames) {
      if (!frame.anchor) frame.anchor = Point{frame.image.width() / 2, frame.image.height() - 1};
    }
    return {.tileset = saved_sheet(path, frames, /*even_sides=*/true)};
  }

 private:
  static inline const ImageReadOptions in_a_map{.as_stored = true};

  [[nodiscard]] std::string from_map(const std::string& path) const {
    return loader_.files.reference(map_path_, path);
  }

  [[nodiscard]] std::string existing(const std::string& from_file, const std::string& reference) const {
    std::string path = loader_.files.resolve(from_file, reference);
    if (loader_.files.is_file(path)) return path;
    if (loader_.files.is_folder(path))
      throw Error(path + " is a folder").in(from_file).hint("name the file in it");
    throw Error("there is no file " + path)
        .in(from_file)
        .hint(fmt::format("\"{}\" is relative to this file", reference));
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
    const std::string name = sheet_names_.take(file_stem(source));
    const std::string path = fmt::format("{}.{}.png", map_path_, name);
    save_png(loader_.files, loader_.workers, path, made.sheet, compression_);
    made.tileset.name = name;
    made.tileset.image.path = file_name(path);
    return made.tileset;
  }

  Loader& loader_;
  std::string level_path_;
  std::string map_path_;
  Compression compression_;
  UniqueNames sheet_names_{UniqueNames::Of::files};
};

/// Loads what the level in `level_path` refers to, for a map to be saved as `map_path`. Tiles that Tiled
/// cannot use as they are get a sheet beside the map, named after both.
LevelAssets prepare_level_assets(Loader& loader, const Level& level, const std::string& level_path,
                                 const std::string& map_path, Compression compression) {
  LevelAssetLoader load(loader, level_path, map_path, compression);
  LevelAssets assets;
  assets.terrain = load.terrain(level.terrain);
  const Projection projection = level_projection(level, assets.terrain);
  assets.cells = load.cells(level);
  for (const std::string& path : level.road_tilesets) assets.roads.push_back(load.road(path, projection));
  for (const std::string& path : level.object_tilesets) assets.objects.push_back(load.objects(path));
  return assets;
}

Json goal_json(const GoalResult& goal) {
  return Json::object({{"cell", to_json(goal.cell)},
                       {"reachable", goal.path.has_value()},
                       {"cost", goal.path ? Json(goal.path->cost) : Json()},
                       {"steps", goal.path ? Json(goal.path->steps) : Json()}});
}

void report_level(Report& report, const std::string& path, const std::string& map_path, const Level& level,
                  const BuiltLevel& built) {
  Json goals = Json::array();
  for (const GoalResult& goal : built.goals) {
    goals.push(goal_json(goal));
    const std::string name = fmt::format("{}: goal {},{}", path, goal.cell.x, goal.cell.y);
    if (goal.path) {
      report.text +=
          fmt::format("{} costs {} in {}\n", name, goal.path->cost, counted(goal.path->steps, "step"));
    } else {
      report.failures.push_back(fmt::format("{} is unreachable from the start {},{}: {}", name,
                                            level.start->x, level.start->y, goal.obstacle));
    }
  }
  report.json.add(
      "levels",
      Json::array({Json::object(
          {{"name", path}, {"map", map_path}, {"size", to_json(built.map.size)}, {"goals", goals}})}));
}

class LevelJob : public Job {
 public:
  void declare(Options& options) override {
    declare_layer_data(options, writing_);
    options.choice("object-position", object_position_, {"tile", "anchor"},
                   "Put an object's x and y where Phaser too wants its tile (default), or on its anchor");
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    const std::string extension = file_extension(output);
    const MapFormat* const named = map_format_for(extension);
    if (names_a_file(output) && (named == nullptr || named->encode == nullptr)) {
      std::vector<std::string> known;
      for (const MapFormat& format : map_formats()) {
        if (format.encode != nullptr) known.emplace_back(format.extension);
      }
      throw Error::usage(fmt::format("-o: a map cannot be written as {}", extension))
          .hint(fmt::format("name a {} file", join(known, " or ")));
    }
    const std::vector<Input> levels = context.files.expand(inputs, extensions_of({AssetKind::level}));
    check_one_input_for_file(output, levels);
    return plan_each(levels, [this](Context& item, const Input& input) { make_map(item, input); });
  }

 private:
  void make_map(Context& context, const Input& input) const {
    const std::string map_path =
        names_a_file(output) ? output : output_base(output, input).append(map_formats().front().extension);
    const Level level = decode_level(load_document(context.loader, input.path, AssetKind::level));
    const BuiltLevel built =
        build_level(level, prepare_level_assets(context.loader, level, input.path, map_path, compression_),
                    object_position_);
    check_used_tiles(built.map);
    for (const MapTileset& used : built.map.tilesets)
      warn_of_tile_faults(used.tileset, input.path, context.diagnostics);
    save_map(context.files, map_path, built.map, writing_);
    report_level(context.report, input.path, map_path, level, built);
  }

  MapWriteOptions writing_;
  ObjectPosition object_position_ = ObjectPosition::tile;
  Compression compression_ = Compression::fast;
};

}  // namespace

Command level_command() {
  return {.name = "level",
          .summary = "Build a Tiled map from a level script, and check that its goals can be reached",
          .example = R"(scanloom level island.json -o maps/island.tmx
scanloom level levels -o maps

A level, on the terrain that `scanloom transitions water.png sand.png -o terrain` made:
{ "terrain": "terrain/terrain.json",
  "legend": { "~": { "terrain": "water", "solid": true }, ".": "sand" },
  "rows": [ "~~~~", "~..~", "~~~~" ],
  "start": [1, 1], "goals": [[2, 1]] })",
          .inputs_name = "LEVEL...",
          .inputs_help = "Level scripts in JSON",
          .output_help = "A .tmx or .tmj file, or a folder for .tmx files",
          .make = [] { return std::make_unique<LevelJob>(); }};
}

}  // namespace scanloom
