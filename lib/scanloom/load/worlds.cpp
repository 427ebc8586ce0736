#include "scanloom/load/worlds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_world.hpp"
#include "scanloom/load/ldtk.hpp"
#include "scanloom/load/references.hpp"

namespace scanloom {
namespace {

void count_world_cells(const TileMap& map, int64_t& total) {
  for_each_layer(map.layers, [&](const Layer& layer) {
    total += layer.values.size().area();
    layer.cells.for_each_block(
        [&](Point /*corner*/, const Grid<Gid>& block) { total += block.size().area(); });
  });
  limits::check(total, limits::map_total_cells, "cells in all layers");
}

World load_ldtk_world(Loader& loader, const std::string& path, Json document, const WorldOptions& options) {
  LdtkSource source(loader, path, std::move(document), options.reading);
  const LdtkProject& project = source.project();
  std::vector<size_t> positions = source.levels_named(options.level);
  std::ranges::stable_sort(positions, {}, [&](size_t at) { return project.levels[at].depth; });
  World world{{}, positions.size() > 1};
  UniqueNames names(UniqueNames::Of::files);
  int64_t cells = 0;
  for (const size_t position : positions) {
    LdtkLevel level = source.level(position);
    if (options.run_rules) source.run_rules(level);
    if (level.depth != 0) level.fields.push_back({"ldtk.depth", level.depth});
    const LdtkLevel& place = project.levels[position];
    world.maps.push_back({names.take(safe_file_name(place.full_name())), path, place.area.corner(),
                          source.map_of(std::move(level), options.icons)});
    count_world_cells(world.maps.back().map, cells);
  }
  for (const LdtkLayerDef& layer : project.layers) {
    if (!layer.rule_groups.empty()) world.ruled_layers.push_back(layer.name);
  }
  return world;
}

std::vector<TiledWorld::Entry> maps_of_world(Files& files, const std::string& path, const TiledWorld& world,
                                             const std::string& level) {
  std::vector<TiledWorld::Entry> entries = world.maps;
  if (!world.patterns.empty()) {
    std::vector<std::string> names;
    const auto is_map = [](std::string_view extension) {
      return extension == ".json" || extension == ".world" ||
             (map_format_for(extension) != nullptr && map_format_for(extension)->decode != nullptr);
    };
    for (const Input& input : files.expand({join_path(parent_folder(path), "*")}, is_map)) {
      if (input.name != file_name(path)) names.push_back(input.name);
    }
    std::ranges::sort(names, {}, lower_case);
    std::ranges::move(world.matches(names), std::back_inserter(entries));
  }
  if (entries.empty())
    throw Error(world.patterns.empty() ? "the world has no maps"
                                       : "no map beside the world matches its patterns");
  limits::check(std::ssize(entries), limits::world_maps, "maps in a world");
  if (level.empty()) return entries;
  std::vector<std::string> names;
  for (const TiledWorld::Entry& entry : entries) {
    names.push_back(file_stem(entry.path));
    for (const std::string& name :
         {names.back(), without_extension(entry.path), file_name(entry.path), entry.path}) {
      if (equal_ignoring_case(name, level)) return {entry};
    }
  }
  throw Error(fmt::format("no map is named \"{}\"", level))
      .hint(suggest(level, {names.begin(), names.end()}));
}

PlacedMap load_tiled_map(Loader& loader, const std::string& path, ByteView bytes, const Identity& found,
                         const WorldOptions& options) {
  Diagnostics warnings;
  TileMap map = in_file(path, [&] { return decode_map(bytes, found, warnings); });
  loader.diagnostics.add_for_file(path, warnings);
  return {file_stem(path),
          path,
          {},
          complete_map(loader, path, std::move(map), options.reading, options.templates)};
}

World load_tiled_world(Loader& loader, const std::string& path, const Json& document,
                       const WorldOptions& options) {
  const TiledWorld read = decode_tiled_world(document);
  World world{{}, options.level.empty(), read.properties, read.extras};
  UniqueNames names(UniqueNames::Of::files);
  int64_t cells = 0;
  for (const TiledWorld::Entry& entry : maps_of_world(loader.files, path, read, options.level)) {
    const std::string file = existing_reference(loader.files, "map", entry.path, path);
    const Bytes bytes = loader.files.read(file);
    PlacedMap& placed = world.maps.emplace_back(
        load_tiled_map(loader, file, bytes, in_file(file, [&] { return identify(bytes, file); }), options));
    placed.name = names.take(placed.name);
    placed.at = entry.area.corner();
    count_world_cells(placed.map, cells);
  }
  return world;
}

}  // namespace

Json take_document(Identity& found, ByteView bytes) {
  return found.json ? std::move(*found.json) : Json::parse(bytes);
}

World load_world(Loader& loader, const std::string& path, ByteView bytes, Identity found,
                 const WorldOptions& options) {
  return in_file(path, [&] {
    if (found.kind != AssetKind::map) throw found.is_not("a map");
    if (found.map->family == MapFormat::Family::ldtk)
      return load_ldtk_world(loader, path, take_document(found, bytes), options);
    if (found.map->family == MapFormat::Family::tiled_world)
      return load_tiled_world(loader, path, take_document(found, bytes), options);
    if (!options.level.empty())
      throw Error("this is one map, and a level is chosen from a world or an LDtk project");
    World world;
    world.maps.push_back(load_tiled_map(loader, path, bytes, found, options));
    return world;
  });
}

World load_world(Loader& loader, const std::string& path, const WorldOptions& options) {
  const Bytes bytes = loader.files.read(path);
  return load_world(loader, path, bytes, in_file(path, [&] { return identify(bytes, path); }), options);
}

std::unique_ptr<DrawnMap> open_map_view(Loader& loader, const std::string& path, ByteView bytes,
                                        Identity found, const MapDrawOptions& look,
                                        const ImageReadOptions& reading) {
  World world = load_world(loader, path, bytes, std::move(found),
                           {.level = look.level, .icons = look.show_shapes, .reading = reading});
  Diagnostics warnings;
  std::unique_ptr<DrawnMap> view = in_file(path, [&] {
    return world.several ? world_view(std::move(world.maps), look, warnings)
                         : map_view(std::move(world.maps.front().map), look, warnings);
  });
  loader.diagnostics.add_for_file(path, warnings);
  return view;
}

}  // namespace scanloom
