// Objects at random: by density or by count, and at a distance from each other.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/ops/level/level_objects.hpp"
#include "scanloom/ops/level/level_paths.hpp"

namespace scanloom {
namespace {

constexpr uint64_t density_steps = uint64_t{1} << 32;

double squared_cells_between(const CellLattice& lattice, Point from, Point to) {
  const RealPoint way = to_real(lattice.steps_between(from, to));
  return way.x * way.x + way.y * way.y;
}

void take_cells(Grid<uint8_t>& taken, Rect cells) {
  for (int y = cells.y; y < cells.bottom(); ++y) std::ranges::fill(taken.row(y).subspan(cells.x, cells.w), 1);
}

/// Places the objects of one entry.
class Scatterer {
 public:
  /// Entries with one seed must not all want the same cells, so each has a `number` of its own.
  Scatterer(const Scatter& scatter, uint64_t number, ScatterGround& where, std::vector<int> tiles,
            std::vector<PlacedObject>& placed)
      : scatter_(scatter),
        where_(where),
        tiles_(std::move(tiles)),
        placed_(placed),
        seed_(scatter.seed | number << 32),
        own_(kinds_among(scatter.terrains)),
        under_(kinds_among(scatter.above)),
        over_(kinds_among(scatter.below)) {
    if (scatter.reachable) paths_.emplace(where.ground, where.lattice, *where.start);
  }

  void run() {
    const auto chance =
        scatter_.count ? density_steps : static_cast<uint64_t>(scatter_.density * density_steps);
    const bool in_turn = scatter_.count || scatter_.spacing > 0;
    // Each cell's lot, above its position by rows.
    std::vector<uint64_t> lots;
    for (int y = 0; y < where_.taken.height(); ++y) {
      for (int x = 0; x < where_.taken.width(); ++x) {
        if (!suits({x, y})) continue;
        const uint64_t lot = cell_random(seed_, {x, y}).below(density_steps);
        if (lot < chance)
          in_turn ? lots.push_back(lot << 32 | (y * where_.taken.width() + x)) : place({x, y});
      }
    }
    if (in_turn) place_in_turn(std::move(lots));
  }

 private:
  /// By the ground's kinds.
  [[nodiscard]] std::vector<uint8_t> kinds_among(const std::vector<TerrainName>& names) const {
    std::vector<int> terrains(names.size());
    std::ranges::transform(names, terrains.begin(), [&](const TerrainName& name) {
      return where_.terrains.position(name, scatter_.prop.place);
    });
    std::vector<uint8_t> wanted;
    for (const CellKind& kind : where_.ground.kinds())
      wanted.push_back((names.empty() ? !kind.solid : std::ranges::count(terrains, kind.terrain) > 0) ? 1
                                                                                                      : 0);
    return wanted;
  }

  [[nodiscard]] bool is_of(const std::vector<uint8_t>& kinds, Point cell) const {
    return where_.taken.contains(cell) && kinds[where_.ground.cells()[cell]] != 0;
  }

  bool suits(Point corner) {
    const Rect cells = PlacedObject{&scatter_.prop, 0, corner}.cells();
    for (int x = cells.x; x < cells.right(); ++x) {
      for (int y = cells.y; y < cells.bottom(); ++y) {
        if (!is_of(own_, {x, y}) || where_.taken[{x, y}] != 0) return false;
      }
      if (!scatter_.above.empty() && !is_of(under_, where_.lattice.across_side({x, cells.bottom() - 1}, 3)))
        return false;
      if (!scatter_.below.empty() && !is_of(over_, where_.lattice.across_side({x, cells.y}, 1))) return false;
    }
    if (paths_ && !paths_->path_to(corner)) return false;
    return scatter_.from_start == 0 || squared_cells_between(where_.lattice, *where_.start, corner) >=
                                           scatter_.from_start * scatter_.from_start;
  }

  void place(Point cell) {
    const int reach = std::min(static_cast<int>(scatter_.jitter * 500), 499);
    Random random = cell_random(seed_, cell);
    random.next();  // Its lot.
    placed_.push_back({&scatter_.prop,
                       tiles_[random.below(tiles_.size())],
                       cell,
                       {random.between(-reach, reach), random.between(-reach, reach)}});
    limits::check(std::ssize(placed_), limits::level_objects, "objects");
    take_cells(where_.taken, placed_.back().cells());
  }

  /// The lowest lots go first, and keep the others at their distance.
  void place_in_turn(std::vector<uint64_t> lots) {
    std::ranges::sort(lots);
    Grid<uint8_t> too_near(where_.taken.size());
    int count = 0;
    for (const uint64_t lot : lots) {
      if (count == scatter_.count) break;
      const auto position = static_cast<int>(lot % density_steps);
      const Point cell{position % too_near.width(), position / too_near.width()};
      if (too_near[cell] != 0 || !suits(cell)) continue;
      place(cell);
      ++count;
      mark_near(cell, too_near);
    }
    if (count >= scatter_.count.value_or(0)) return;
    const bool crowded = count < std::ssize(lots);
    throw Error(fmt::format("only {} of the {} can be placed: {} free and of the kind asked for{}{}", count,
                            *scatter_.count,
                            lots.size() == 1 ? "1 cell is" : fmt::format("{} cells are", lots.size()),
                            scatter_.prop.size ? ", with room for the rectangle" : "",
                            crowded ? ", and the rest of those are too near to one" : ""))
        .at(scatter_.prop.place)
        .hint(crowded ? R"(lower "count" or "spacing")" : R"(lower "count", or allow more cells)");
  }

  void mark_near(Point cell, Grid<uint8_t>& too_near) const {
    // The rows of staggered and slide maps lie closer than their cells.
    const int reach = 2 * static_cast<int>(std::ceil(scatter_.spacing));
    const Rect around =
        intersect({cell.x - reach, cell.y - reach, 2 * reach + 1, 2 * reach + 1}, Rect::of(too_near.size()));
    for (int y = around.y; y < around.bottom(); ++y) {
      for (int x = around.x; x < around.right(); ++x) {
        if (squared_cells_between(where_.lattice, cell, {x, y}) < scatter_.spacing * scatter_.spacing)
          too_near[{x, y}] = 1;
      }
    }
  }

  const Scatter& scatter_;
  ScatterGround& where_;
  std::vector<int> tiles_;
  std::vector<PlacedObject>& placed_;
  uint64_t seed_;
  std::vector<uint8_t> own_;
  std::vector<uint8_t> under_;
  std::vector<uint8_t> over_;
  std::optional<PathSearch> paths_;
};

}  // namespace

void scatter_objects(const Level& level, ScatterGround where, const std::vector<ObjectTiles>& tilesets,
                     std::vector<PlacedObject>& placed) {
  // A rectangle that is not solid is a zone, which other objects may stand in.
  for (const PlacedObject& object : placed) {
    if (!object.prop->size || object.prop->solid) take_cells(where.taken, object.cells());
  }
  for (uint64_t number = 0; const Scatter& scatter : level.scatter)
    Scatterer(scatter, ++number, where, tiles_of_prop(scatter.prop, level, tilesets), placed).run();
}

}  // namespace scanloom
