// A level's ground from the artist's own Wang set.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/ops/level/ground_art.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"
#include "scanloom/ops/terrain/tile_masks.hpp"

namespace scanloom {
namespace {

/// A Wang id as one number, with the top in its lowest byte.
using WangKey = uint64_t;
using WangPlaces = std::array<uint8_t, 8>;

constexpr std::array<Point, 8> wang_directions{
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

bool has_wang_place(WangKind kind, size_t place) {
  return kind == WangKind::mixed || (kind == WangKind::corner) == (place % 2 == 1);
}

WangKey wang_key(const WangPlaces& colors, WangKind kind) {
  WangKey key = 0;
  for (size_t place = 0; place < colors.size(); ++place)
    key |= has_wang_place(kind, place) ? WangKey{colors.at(place)} << 8 * place : 0;
  return key;
}

/// Where the colours lie once the tile's picture is flipped. On a diamond that swaps the ground's two axes.
WangPlaces flipped_places(const WangPlaces& colors, Gid flags, bool diamonds) {
  WangPlaces moved{};
  for (size_t place = 0; place < colors.size(); ++place) {
    Point way = wang_directions.at(place);
    if ((flags & gid_transpose) != 0) way = {way.y, way.x};
    if ((flags & gid_flip_x) != 0) way = diamonds ? Point{way.y, way.x} : Point{-way.x, way.y};
    if ((flags & gid_flip_y) != 0) way = diamonds ? Point{-way.y, -way.x} : Point{way.x, -way.y};
    moved.at(std::ranges::find(wang_directions, way) - wang_directions.begin()) = colors.at(place);
  }
  return moved;
}

/// Only a square tile can take a quarter turn.
std::vector<Gid> allowed_flags(const Tileset& tileset, bool diamonds) {
  const TileTransforms allowed = tileset.transforms;
  const bool turns = allowed.rotate && !diamonds && tileset.tile.w == tileset.tile.h;
  const bool flips = allowed.flip_x || allowed.flip_y;
  std::vector<Gid> flags{0};
  if (allowed.flip_x || (allowed.rotate && flips)) flags.push_back(gid_flip_x);
  if (allowed.flip_y || (allowed.rotate && flips)) flags.push_back(gid_flip_y);
  if (allowed.rotate || (allowed.flip_x && allowed.flip_y)) flags.push_back(gid_flip_x | gid_flip_y);
  if (turns) flags.insert(flags.end(), {gid_transpose | gid_flip_x, gid_transpose | gid_flip_y});
  if (turns && flips) flags.insert(flags.end(), {gid_transpose, gid_transpose | gid_flip_x | gid_flip_y});
  return flags;
}

/// The tiles that have one Wang id, with their weights.
class WangChoices {
 public:
  /// Only those of the best rank are kept.
  void add(Gid gid, double weight, int rank) {
    if (rank > rank_) return;
    if (rank < rank_) *this = {};
    rank_ = rank;
    gids_.push_back(gid);
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + weight);
  }

  [[nodiscard]] Gid pick(uint64_t seed, Point cell) const {
    if (gids_.size() == 1) return gids_.front();
    const double point = cell_random(seed, cell).fraction() * ends_.back();
    return gids_[std::min<size_t>(std::ranges::upper_bound(ends_, point) - ends_.begin(), gids_.size() - 1)];
  }

 private:
  int rank_ = INT32_MAX;
  std::vector<Gid> gids_;
  std::vector<double> ends_;
};

const WangSet& chosen_wang_set(const Level& level, const Tileset& tileset) {
  if (tileset.wang_sets.empty()) {
    if (tileset.unread) throw tileset.unread->in(level.terrain);
    throw Error(level.terrain + " has no Wang set")
        .at("terrain")
        .hint("mark one out with Tiled's Terrain Sets editor");
  }
  std::vector<std::string_view> names;
  for (const WangSet& set : tileset.wang_sets) {
    if (level.wang_set.empty() ? tileset.wang_sets.size() == 1
                               : equal_ignoring_case(set.name, level.wang_set))
      return set;
    names.emplace_back(set.name);
  }
  if (!level.wang_set.empty())
    throw Error(fmt::format("{} has no Wang set named \"{}\"", level.terrain, level.wang_set))
        .at("wangset")
        .hint(suggest(level.wang_set, names));
  throw Error(fmt::format("{} has {} Wang sets", level.terrain, names.size()))
      .at("terrain")
      .hint(fmt::format("give \"wangset\" one of {}", listed({names.begin(), names.end()}, 12)));
}

/// A tileset's grid is the size of its cells, where its tiles overhang them.
Size wang_cell_size(const Tileset& tileset) {
  if (tileset.isometric_grid) return *tileset.isometric_grid;
  const auto grid = std::ranges::find(tileset.extras, "grid", &Json::Member::key);
  if (grid == tileset.extras.end()) return tileset.tile;
  const JsonField field(grid->value);
  return {field["width"].integer(1, limits::tile_side), field["height"].integer(1, limits::tile_side)};
}

class WangGround : public GroundArt {
 public:
  WangGround(const Level& level, MapTileset tileset)
      : tileset_(std::move(tileset)), set_(chosen_wang_set(level, tileset_.tileset)) {
    const Tileset& own = tileset_.tileset;
    // Many isometric tilesets do not say that they are.
    const bool diamonds =
        own.isometric_grid || (level.projection && level.projection != ProjectionKind::square);
    const Size cell = wang_cell_size(own);
    if (std::min(cell.w, cell.h) < 2 || std::max(cell.w, cell.h) > limits::tile_side)
      throw Error(fmt::format("a cell cannot be {}x{}", cell.w, cell.h)).at("terrain");
    choose_projection(level, cell, diamonds);
    order_colors(level);
    for (const WangTile& wang : set_.tiles) {
      const Tile* const tile = own.find(wang.tile);
      const double weight = tile != nullptr ? tile->probability : 1;
      for (const Gid flags : allowed_flags(own, diamonds)) {
        const int rank = (weight > 0 ? 0 : 2) + (flags != 0 && own.transforms.prefer_untransformed ? 1 : 0);
        choices_[wang_key(flipped_places(wang.colors, flags, diamonds), set_.kind)].add(
            (tileset_.first_gid + wang.tile) | flags, weight > 0 ? weight : 1, rank);
      }
    }
  }

  [[nodiscard]] TileMap lay(const LevelGround& ground, uint64_t seed, Diagnostics& warnings) const override {
    const Grid<uint8_t> ranks = ground.terrains();
    const CellLattice lattice(projection.kind);
    Grid<Gid> cells(ground.size());
    std::optional<Point> first_unseen;
    int64_t unseen = 0;
    for (int y = 0; y < cells.height(); ++y) {
      for (int x = 0; x < cells.width(); ++x) {
        if (ranks[{x, y}] == no_terrain) continue;
        const WangPlaces colors = colors_around(ranks, lattice, {x, y});
        const auto found = choices_.find(wang_key(colors, set_.kind));
        if (found != choices_.end()) {
          cells[{x, y}] = found->second.pick(seed, {x, y});
        } else if (colors != WangPlaces{}) {
          throw missing_tile(colors, {x, y});
        }
        const bool shows = colors == WangPlaces{} ? found != choices_.end()
                                                  : std::ranges::count(colors, color_of(ranks[{x, y}])) > 0;
        if (!shows && unseen++ == 0) first_unseen = {x, y};
      }
    }
    if (first_unseen) {
      warnings.warn(
          fmt::format("{}: this cell of {} does not show, since its neighbours take all its {}{}; widen it, "
                      "or raise it in \"precedence\"",
                      cell_place(*first_unseen), terrains.title(ranks[*first_unseen]),
                      set_.kind == WangKind::corner ? "corners" : "sides",
                      unseen > 1 ? fmt::format(", and nor do {} more", unseen - 1) : ""));
    }
    TileMap map{projection, ground.size()};
    map.tilesets.push_back(tileset_);
    map.layers.push_back({.name = "ground", .cells = std::move(cells)});
    return map;
  }

 private:
  void order_colors(const Level& level) {
    TerrainNames all{.names = {}, .noun = "Wang colour"};
    limits::check(std::ssize(set_.colors), no_terrain - 1, "colours in a level's Wang set");
    for (const WangColor& color : set_.colors) {
      all.names.push_back(color.name);
      all.numbers.push_back(static_cast<int>(all.names.size()));
    }
    terrains.noun = all.noun;
    const auto take = [&](int position) {
      if (position == empty_terrain || std::ranges::count(terrains.numbers, position + 1) > 0) return false;
      terrains.names.push_back(all.names[position]);
      terrains.numbers.push_back(position + 1);
      terrains.colors.push_back(set_.colors[position].color);
      return true;
    };
    for (const std::string& name : level.precedence) {
      if (!take(all.position(name, "precedence")))
        throw Error(fmt::format("\"{}\" is listed twice", name)).at("precedence");
    }
    for (const LegendEntry& entry : level.precedence.empty() ? std::vector<LegendEntry>{} : level.legend) {
      if (take(all.position(entry.terrain, entry.place)))
        throw Error(fmt::format("it lacks \"{}\", which the legend has", *entry.terrain)).at("precedence");
    }
    for (int position = 0; position < std::ssize(all.names); ++position) take(position);
  }

  [[nodiscard]] uint8_t color_of(uint8_t rank) const {
    return rank == no_terrain ? 0 : terrains.numbers[rank];
  }

  /// Each side and corner takes the highest of the cells that share it. no_terrain outranks all.
  [[nodiscard]] WangPlaces colors_around(const Grid<uint8_t>& ranks, const CellLattice& lattice,
                                         Point cell) const {
    const auto rank_at = [&](Point other) {
      return std::max(ranks[cell], ranks.contains(other) ? ranks[other] : uint8_t{0});
    };
    std::array<uint8_t, 4> sides{};
    for (int n = 0; n < 4; ++n) sides.at(n) = rank_at(lattice.across_side(cell, n));
    WangPlaces colors{};
    for (int n = 0; n < 4; ++n) {
      if (set_.kind != WangKind::corner) colors.at(blob_side_shift(n)) = color_of(sides.at(n));
      if (set_.kind != WangKind::edge)
        colors.at(blob_side_shift(n) + 1) =
            color_of(std::max({sides.at(n), sides.at((n + 1) % 4), rank_at(lattice.across_corner(cell, n))}));
    }
    return colors;
  }

  [[nodiscard]] Error missing_tile(const WangPlaces& colors, Point cell) const {
    constexpr std::array<std::string_view, 8> names{"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    std::map<uint8_t, std::vector<std::string>> places;
    for (size_t place = 0; place < colors.size(); ++place) {
      if (has_wang_place(set_.kind, place)) places[colors.at(place)].emplace_back(names.at(place));
    }
    std::vector<std::string> parts;
    for (const auto& [color, where] : places) {
      const int terrain =
          color == 0
              ? empty_terrain
              : static_cast<int>(std::ranges::find(terrains.numbers, color) - terrains.numbers.begin());
      parts.push_back(fmt::format("{} at {}", terrains.title(terrain), join(where, " ")));
    }
    return Error(fmt::format("the Wang set \"{}\" has no tile with {}", set_.name, join(parts, " and ")))
        .at(cell_place(cell))
        .hint(
            places.contains(0)
                ? "the set has no edge towards an empty cell; give that cell one of its colours, or draw the "
                  "tile"
                : "draw that tile, allow flips or turns in the tileset, change \"precedence\", or keep these "
                  "apart");
  }

  MapTileset tileset_;
  const WangSet& set_;
  std::unordered_map<WangKey, WangChoices> choices_;
};

}  // namespace

std::unique_ptr<GroundArt> wang_ground(const Level& level, MapTileset tileset) {
  return std::make_unique<WangGround>(level, std::move(tileset));
}

}  // namespace scanloom
