#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/worlds.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

std::vector<Direction> parse_walk(const std::string& text) {
  const std::vector<std::string_view> names{"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
  std::vector<Direction> steps;
  for (const std::string_view word : split(text, ',')) {
    const auto found = std::ranges::find_if(
        names, [&](std::string_view name) { return equal_ignoring_case(name, trim(word)); });
    if (found == names.end())
      throw Error(fmt::format("expected N, NE, E, SE, S, SW, W or NW, found \"{}\"", word));
    steps.push_back(static_cast<Direction>(found - names.begin()));
  }
  return steps;
}

Json located_tile(const TileMap& map, const Layer& layer, Gid gid) {
  const MapTile tile = tile_of(map, gid);
  Json flags = Json::array();
  const bool hexagonal = map.projection.kind == ProjectionKind::hexagonal;
  if ((gid & gid_flip_x) != 0) flags.push("horizontal");
  if ((gid & gid_flip_y) != 0) flags.push("vertical");
  if ((gid & gid_transpose) != 0) flags.push(hexagonal ? "turn-60" : "diagonal");
  if ((gid & gid_turn_120) != 0 && hexagonal) flags.push("turn-120");
  const Tile* described = tile.owner->tileset.find(tile.id);
  return Json::object(
      {{"layer", layer.name},
       {"tileset", tile.owner->tileset.name},
       {"tile", tile.id},
       {"gid", gid & gid_id_mask},
       {"flags", flags},
       {"type", described != nullptr ? described->type : ""},
       {"properties", described != nullptr ? to_json(described->properties) : Json::object()}});
}

/// A layer from LDtk has cells of its own, so it is asked about one pixel of the map.
Json tiles_in_cell(const TileMap& map, Point cell, Point pixel) {
  Json tiles = Json::array();
  for_each_layer(map.layers, [&](const Layer& layer) {
    const Gid gid = layer.cells.at(cell);
    if ((gid & gid_id_mask) != 0) tiles.push(located_tile(map, layer, gid));
    for (const LooseTile& tile : layer.loose_tiles) {
      if (tile_of(map, tile.gid).owner->tileset.tile.contains(pixel - tile.at - nearest_pixel(layer.offset)))
        tiles.push(located_tile(map, layer, tile.gid));
    }
  });
  return tiles;
}

Json values_at_pixel(const TileMap& map, Point pixel) {
  Json values = Json::array();
  for (const Layer& layer : map.layers) {
    if (layer.grid == 0) continue;
    const Point cell = Projection{ProjectionKind::square, {layer.grid, layer.grid}}.pixel_to_cell(
        pixel - nearest_pixel(layer.offset));
    if (!layer.values.contains(cell)) continue;
    const auto kind = std::ranges::find(layer.value_kinds, layer.values[cell], &CellValue::value);
    values.push(Json::object({{"layer", layer.name},
                              {"value", layer.values[cell]},
                              {"name", kind != layer.value_kinds.end() ? kind->name : ""}}));
  }
  return values;
}

class LocateJob : public Job {
 public:
  void declare(Options& options) override {
    options.choice("projection", kind_, {"square", "diamond", "staggered", "slide"},
                   "Without a map: how the cells lie");
    options.size("tile", tile_, "Without a map: the size of a cell's box");
    options.point("cell", cell_, "Start from this cell");
    options.point("pixel", pixel_, "Start from the cell under this pixel");
    options.add("walk", Option::Type::text, "N,NE,...", "Then take these steps, in directions on the screen")
        .set = [this](const std::string& text) { walk_ = parse_walk(text); };
    declare_level(options, level_);
    declare_map_edges(options, edges_);
  }

  Plan plan(Context& /*context*/) override {
    if (cell_.has_value() == pixel_.has_value()) throw Error::usage("give one of --cell and --pixel");
    if (inputs.empty()) {
      check_bare_projection();
    } else if (kind_ || tile_) {
      throw Error::usage("a map has its own projection")
          .hint("leave out --projection and --tile, or the map");
    }
    const auto run = [this](Context& item) {
      item.report.json =
          inputs.empty() ? locate({{*kind_, *tile_}, {}, {}, {}, {}}) : locate_on_map(item.loader);
      item.report.text = item.report.json.dump_line() + "\n";
    };
    return {{{inputs.empty() ? "locate" : inputs.front(), run}}};
  }

 private:
  void check_bare_projection() const {
    if (!kind_ || !tile_) throw Error::usage("give a map, or both --projection and --tile");
    if (edges_.crop || edges_.wrap_x) throw Error::usage("--crop-edges and --wrap need a map");
    if (!level_.empty()) throw Error::usage("--level needs a world or an LDtk project");
    const int least = kind_ == ProjectionKind::square ? 1 : 2;
    if (std::min(tile_->w, tile_->h) < least || std::max(tile_->w, tile_->h) > limits::tile_side) {
      throw Error::usage(fmt::format("--tile: expected sides from {} to {}, found {}x{}", least,
                                     limits::tile_side, tile_->w, tile_->h));
    }
  }

  [[nodiscard]] Point final_cell(const MapGeometry& frame) const {
    Point cell = cell_ ? *cell_ : frame.projection.pixel_to_cell(*pixel_ - frame.origin);
    for (const Direction direction : walk_) cell = frame.projection.step(cell, direction);
    cell = frame.wrapped(cell);
    const Size tile = frame.projection.tile;
    const int64_t across = std::abs(int64_t{cell.x});
    const int64_t down = std::abs(int64_t{cell.y});
    if (std::max(across * tile.w, down * tile.h) > 4 * int64_t{limits::coordinate} ||
        (across + down) * std::max(tile.w, tile.h) > INT32_MAX / 2) {
      throw Error(fmt::format("{} lies past the limit of {} pixels from the origin", cell_name(cell),
                              limits::coordinate));
    }
    return cell;
  }

  [[nodiscard]] Json locate(const MapGeometry& frame) const {
    const Point cell = final_cell(frame);
    return Json::object({{"cell", to_json(cell)}, {"pixel", to_json(frame.cell_to_pixel(cell))}});
  }

  [[nodiscard]] Json locate_on_map(Loader& loader) const {
    const World world = load_world(loader, inputs.front(), {level_});
    if (world.several) return locate_in_world(world.maps);
    const TileMap& map = world.maps.front().map;
    const MapGeometry frame = frame_of(map, edges_);
    Json found = locate(frame);
    found.add("inside", frame.cells.contains(final_cell(frame)));
    add_content(map, final_cell(frame), final_pixel(frame), found);
    return found;
  }

  /// The pixel that was given, or else the centre of the cell.
  [[nodiscard]] Point final_pixel(const MapGeometry& frame) const {
    const Size box = frame.projection.box();
    return pixel_ && walk_.empty() ? *pixel_
                                   : frame.cell_to_pixel(final_cell(frame)) + Point{box.w / 2, box.h / 2};
  }

  static void add_content(const TileMap& map, Point cell, Point pixel, Json& found) {
    found.add("tiles", tiles_in_cell(map, cell, pixel));
    if (map.canvas) found.add("values", values_at_pixel(map, pixel));
  }

  /// The map on top answers.
  [[nodiscard]] Json locate_in_world(const std::vector<PlacedMap>& maps) const {
    const WorldGeometry world = geometry_of_world(maps, edges_);
    Json found = locate(world.frame);
    for (size_t i = maps.size(); i-- > 0;) {
      const MapGeometry frame = frame_of(maps[i].map);
      const Point pixel = final_pixel(world.frame) - world.corners[i];
      const Point cell = frame.projection.pixel_to_cell(pixel - frame.origin);
      if (!world.regions[i].contains(final_pixel(world.frame)) || !frame.cells.contains(cell)) continue;
      found.add("inside", true);
      found.add("level", maps[i].name);
      found.add("level_cell", to_json(cell));
      add_content(maps[i].map, cell, pixel, found);
      return found;
    }
    found.add("inside", false);
    found.add("tiles", Json::array());
    return found;
  }

  std::string level_;
  std::optional<ProjectionKind> kind_;
  std::optional<Size> tile_;
  std::optional<Point> cell_;
  std::optional<Point> pixel_;
  std::vector<Direction> walk_;
  MapEdges edges_;
};

}  // namespace

Command locate_command() {
  return {.name = "locate",
          .summary = "Turn a cell into a pixel or a pixel into a cell, and walk between cells",
          .example =
              "scanloom locate level.tmx --pixel 200,120\n"
              "scanloom locate --projection diamond --tile 64x32 --cell 3,4 --walk N,NE",
          .inputs_name = "[MAP]",
          .inputs_help = "A map, a world or an LDtk project, whose rendered picture the pixels are of",
          .input_count = Command::Count::optional,
          .output_help = "",
          .output_count = Command::Count::none,
          .make = [] { return std::make_unique<LocateJob>(); }};
}

}  // namespace scanloom
