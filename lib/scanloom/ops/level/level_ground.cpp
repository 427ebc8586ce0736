#include "scanloom/ops/level/level_ground.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {

Properties CellKind::all_properties() const {
  Properties all{{"solid", solid}, {"cost", cost}};
  all.insert(all.end(), properties.begin(), properties.end());
  return all;
}

int TerrainNames::position(const TerrainName& name, const std::string& place) const {
  if (!name) return empty_terrain;
  for (int n = 0; n < std::ssize(names); ++n) {
    if (equal_ignoring_case(names[n], *name)) return n;
  }
  if (const std::optional<int64_t> number = parse_integer(*name); number && !numbers.empty()) {
    if (const auto found = std::ranges::find(numbers, *number); found != numbers.end())
      return static_cast<int>(found - numbers.begin());
    if (number == 0) return empty_terrain;
  }
  std::vector<std::string> titles(names.size());
  for (int n = 0; n < std::ssize(names); ++n)
    titles[n] = parse_integer(*name) && !numbers.empty() ? std::to_string(numbers[n]) : title(n);
  throw Error(fmt::format("there is no {} named \"{}\"", noun, *name))
      .at(place)
      .hint(suggest(*name, {titles.begin(), titles.end()}));
}

std::string TerrainNames::title(int terrain) const {
  if (terrain == empty_terrain) return "nothing";
  return names[terrain].empty() && !numbers.empty() ? std::to_string(numbers[terrain]) : names[terrain];
}

LevelGround::LevelGround(const LegendCells& cells, const std::vector<LegendEntry>& legend,
                         const TerrainNames& names)
    : cells_(cells.size()) {
  std::vector<uint16_t> kind_of_entry(legend.size());
  std::ranges::transform(legend, kind_of_entry.begin(), [&](const LegendEntry& entry) {
    return position_of({names.position(entry.terrain, entry.place)}, entry.traits);
  });
  std::ranges::transform(cells.cells(), cells_.cells().begin(),
                         [&](uint16_t entry) { return kind_of_entry[entry]; });
}

void LevelGround::change(const std::vector<Point>& cells, const CellTraits& traits) {
  std::map<uint16_t, uint16_t> changed;
  for (const Point cell : cells) {
    uint16_t& kind = cells_[cell];
    if (!changed.contains(kind)) changed[kind] = position_of(kinds_[kind], traits);
    kind = changed[kind];
  }
}

Grid<uint8_t> LevelGround::terrains() const {
  Grid<uint8_t> terrains(size());
  std::ranges::transform(cells_.cells(), terrains.cells().begin(), [&](uint16_t kind) {
    return kinds_[kind].terrain == empty_terrain ? no_terrain : static_cast<uint8_t>(kinds_[kind].terrain);
  });
  return terrains;
}

uint16_t LevelGround::position_of(CellKind kind, const CellTraits& traits) {
  kind.solid = traits.solid.value_or(kind.solid);
  kind.cost = traits.cost.value_or(kind.cost);
  std::erase_if(kind.properties,
                [&](const Property& old) { return find_property(traits.properties, old.name); });
  kind.properties.insert(kind.properties.end(), traits.properties.begin(), traits.properties.end());

  const std::string content = Json::array({kind.terrain, to_json(kind.all_properties())}).dump_line();
  const auto [found, is_new] = positions_.emplace(content, static_cast<uint16_t>(kinds_.size()));
  if (is_new) kinds_.push_back(std::move(kind));
  limits::check(std::ssize(kinds_), limits::level_kinds, "different sets of cell properties");
  return found->second;
}

}  // namespace scanloom
