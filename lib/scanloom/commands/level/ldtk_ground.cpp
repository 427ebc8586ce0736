#include "scanloom/commands/level/ldtk_ground.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/load/worlds.hpp"
#include "scanloom/ops/map/cell_layers.hpp"

namespace scanloom {
namespace {

Json ldtk_document(Loader& loader, const std::string& path) {
  return loader.parse(path, [&](const Bytes& bytes, Diagnostics&) {
    Identity found = identify(bytes, path);
    if (found.kind != AssetKind::map) throw found.is_not("an LDtk project");
    if (found.map->family != MapFormat::Family::ldtk) throw Error("this is Tiled's, and not an LDtk project");
    return take_document(found, bytes);
  });
}

const LdtkLayerDef& chosen_int_grid(const LdtkProject& project, const std::string& name) {
  std::vector<std::string_view> names;
  for (const LdtkLayerDef& layer : project.layers) {
    if (layer.kind != LdtkLayerKind::int_grid) continue;
    if (equal_ignoring_case(layer.name, name)) return layer;
    names.emplace_back(layer.name);
  }
  throw Error(fmt::format("the project has no IntGrid layer named \"{}\"", name))
      .at("ldtk.layer")
      .hint(names.empty() ? "add one in LDtk" : suggest(name, names));
}

/// The texts of each of the project's level fields, as the script's properties give them.
std::map<int, std::vector<std::string>> biomes_of_script(const LdtkProject& project,
                                                         const Properties& given) {
  const Properties properties = as_ldtk_fields(given, project.level_fields, "the level");
  std::map<int, std::vector<std::string>> biomes;
  for (const LdtkFieldDef& field : project.level_fields) {
    std::vector<std::string>& words = biomes[field.uid];
    const Json* const value = find_property(properties, field.name);
    if (value == nullptr) continue;
    for (const Json& item :
         value->get_if<Json::Array>() != nullptr ? *value->get_if<Json::Array>() : Json::Array{*value}) {
      if (item.get_if<std::string>() != nullptr) words.push_back(*item.get_if<std::string>());
    }
  }
  return biomes;
}

/// An identifier cannot start with a digit.
std::string ldtk_level_name(const std::string& stem) {
  const std::string prefix = "level_";
  const std::string name = c_identifier(prefix + stem);
  return name.size() > prefix.size() && name[prefix.size()] > '9' ? name.substr(prefix.size()) : name;
}

void warn_of_missing_biome(const LdtkProject& project, const LdtkLevel& level, Diagnostics& warnings) {
  for (const LdtkLayerDef& layer : project.layers) {
    const auto field = std::ranges::find(project.level_fields, layer.biome_field, &LdtkFieldDef::uid);
    if (field == project.level_fields.end() || !level.biomes.at(field->uid).empty() ||
        std::ranges::all_of(layer.rule_groups,
                            [](const LdtkRuleGroup& group) { return group.biomes.empty(); }))
      continue;
    warnings.warn(fmt::format(
        "no biome is given, so some rules of the layer {} do not run; set the property \"{}\" to one of {}",
        layer.name, field->name, listed(field->choices, 8)));
  }
}

}  // namespace

RuledGround::RuledGround(Loader& loader, const Level& level, const std::string& path, std::string map_path)
    : loader_(loader),
      level_(level),
      path_(path),
      map_path_(std::move(map_path)),
      source_(std::make_unique<LdtkSource>(loader, path, ldtk_document(loader, path))),
      layer_(&chosen_int_grid(source_->project(), level.ldtk->layer)) {
  terrains.noun = "IntGrid value";
  for (const CellValue& kind : layer_->values) {
    terrains.names.push_back(kind.name);
    terrains.numbers.push_back(kind.value);
    terrains.colors.push_back(kind.color);
  }
  choose_projection(level, {layer_->grid, layer_->grid}, false);
  choose_groups();
}

void RuledGround::choose_groups() {
  for (const std::string& wanted : level_.ldtk->groups) {
    const size_t before = groups_.size();
    std::vector<std::string_view> names;
    for (const LdtkLayerDef& layer : source_->project().layers) {
      for (const LdtkRuleGroup& group : layer.rule_groups) {
        if (group.optional) names.emplace_back(group.name);
        if (group.optional && equal_ignoring_case(group.name, wanted)) groups_.push_back(group.uid);
      }
    }
    if (groups_.size() > before) continue;
    throw Error(fmt::format("the project has no optional rule group named \"{}\"", wanted))
        .at("ldtk.groups")
        .hint(names.empty() ? "it has none" : suggest(wanted, names));
  }
}

LdtkLevel RuledGround::ruled_level(const LevelGround& ground, Diagnostics& warnings) const {
  const LdtkProject& project = source_->project();
  limits::check(int64_t{std::max(ground.size().w, ground.size().h)} * layer_->grid, limits::image_side,
                "pixels along an LDtk level");
  const Size size{ground.size().w * layer_->grid, ground.size().h * layer_->grid};
  LdtkLevel made{.name = ldtk_level_name(file_stem(map_path_)),
                 .area = Rect::of(size),
                 .color = project.level_color,
                 .fields = level_.properties,
                 .biomes = biomes_of_script(project, level_.properties)};
  for (const LdtkLayerDef& def : project.layers) {
    const Size cells{(size.w + def.grid - 1) / def.grid, (size.h + def.grid - 1) / def.grid};
    limits::check(cells.area(), limits::map_cells, "cells in a layer");
    LdtkLayer& layer =
        made.layers.emplace_back(LdtkLayer{made.layers.size(), cells, true, def.opacity, def.offset,
                                           static_cast<int>(level_.seed), def.tileset});
    for (const LdtkRuleGroup& group : def.rule_groups) {
      if (std::ranges::count(groups_, group.uid) > 0) layer.optional_groups.push_back(group.uid);
    }
    if (def.kind == LdtkLayerKind::int_grid) layer.values = Grid<int>(cells);
    if (&def != layer_) continue;
    std::ranges::transform(ground.cells().cells(), layer.values.cells().begin(), [&](uint16_t kind) {
      return ground.kinds()[kind].terrain == empty_terrain ? 0
                                                           : terrains.numbers[ground.kinds()[kind].terrain];
    });
  }
  warn_of_missing_biome(project, made, warnings);
  source_->run_rules(made);
  return made;
}

TileMap RuledGround::lay(const LevelGround& ground, uint64_t /*seed*/, Diagnostics& warnings) const {
  TileMap map = source_->map_of(ruled_level(ground, warnings));
  std::erase_if(map.layers,
                [&](const Layer& layer) { return layer.loose_tiles.empty() && layer.name != layer_->name; });
  map = with_tiles_in_cells(std::move(map), warnings);
  change_paths(map, rebasing(loader_.files, path_, map_path_));
  return map;
}

void RuledGround::save_project(const LevelLayout& layout, Diagnostics& warnings) const {
  if (!level_.road_tilesets.empty())
    warnings.warn("an LDtk level cannot hold roads and rivers, so they are left out");
  const int grid = layer_->grid;
  std::vector<NewEntity> entities;
  for (const PlacedObject& object : layout.objects) {
    const Prop& prop = *object.prop;
    const Rect cells = object.cells();
    entities.push_back({prop.type.empty() ? prop.name : prop.type,
                        prop.name,
                        {cells.x * grid, cells.y * grid, cells.w * grid, cells.h * grid},
                        prop.size.has_value(),
                        &prop.properties,
                        prop.place});
  }
  const LdtkLevel made = ruled_level(layout.ground, warnings);
  source_->replace_levels(made, entities, warnings);
  source_->save(map_path_);
}

}  // namespace scanloom
