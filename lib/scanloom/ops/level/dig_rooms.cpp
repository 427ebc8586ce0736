// Dungeons: symmetrical rooms on an uneven grid, with straight corridors through the middles of their walls.

#include <algorithm>
#include <cstdlib>

#include "scanloom/ops/level/level_generators.hpp"

namespace scanloom {
namespace {

/// One column or row of the grid of rooms.
struct RoomBand {
  /// The cells that a room may take, which leave two of wall between neighbours.
  int first = 0;
  int end = 0;
  /// Corridors run on the two cells that meet here.
  int axis = 0;

  [[nodiscard]] int reach() const { return std::min(axis - first, end - axis); }
};

/// Of uneven widths, about `scale` each.
std::vector<RoomBand> room_bands(int length, int scale, Random& random) {
  // Two rooms where they fit, so that a small dungeon still has somewhere to go.
  const int count = std::max(length >= 18 && scale < length ? 2 : 1, (length - 2 + scale / 2) / scale);
  std::vector<RoomBand> bands;
  int from = length >= 12 ? 1 : 0;
  const int last = length - from;
  for (int n = 1; n <= count; ++n) {
    const int to =
        n == count ? last
                   : static_cast<int>(int64_t{length} * n / count) + random.between(-scale / 8, scale / 8);
    bands.push_back({from + 1, to - 1, (from + to) / 2});
    from = to;
  }
  return bands;
}

class RoomDigger {
 public:
  RoomDigger(Size size, int scale, uint64_t seed)
      : random_(seed),
        columns_(room_bands(size.w, scale, random_)),
        rows_(room_bands(size.h, std::max(8, scale * 6 / 7), random_)),
        dug_{Grid<uint8_t>(size)} {}

  DugFloor dig() {
    const Size grid{static_cast<int>(columns_.size()), static_cast<int>(rows_.size())};
    const std::vector<std::pair<Point, Point>> links = maze_links(grid, 0.2, random_);
    Grid<uint8_t> doors(grid);
    for (const auto& [from, to] : links) ++doors[from], ++doors[to];
    Grid<uint8_t> built(grid);
    for (const auto& [from, to] : links) {
      if (built[from] + built[to] > 0 || random_.fraction() > 0.1) continue;
      built[from] = built[to] = 1;
      dig_hall(from, to);
    }
    for (int y = 0; y < grid.h; ++y) {
      for (int x = 0; x < grid.w; ++x) {
        // A crossing or a bend may go without a room, and a dead end never does.
        if (built[{x, y}] != 0 || (doors[{x, y}] > 1 && random_.fraction() < 0.22)) continue;
        dig_room(around({x, y}, room_reach({x, y}, 50)));
        dug_.spots.push_back({columns_[x].axis, rows_[y].axis});
      }
    }
    for (const auto& [from, to] : links) fill(unite(around(from, {1, 1}), around(to, {1, 1})), 1);
    return std::move(dug_);
  }

 private:
  static constexpr Rect pillar{2, 2, 2, 2};

  /// Half a room's width and height, from `least` percent of the most that fits.
  Size room_reach(Point node, int least) {
    const auto pick = [&](const RoomBand& band) {
      return random_.between(std::min(band.reach(), std::max(3, (band.reach() * least + 50) / 100)),
                             band.reach());
    };
    return {pick(columns_[node.x]), pick(rows_[node.y])};
  }

  [[nodiscard]] Rect around(Point node, Size reach) const {
    return {columns_[node.x].axis - reach.w, rows_[node.y].axis - reach.h, 2 * reach.w, 2 * reach.h};
  }

  void fill(Rect area, uint8_t value) {
    for (int y = area.y; y < area.bottom(); ++y)
      std::ranges::fill(dug_.floor.row(y).subspan(area.x, area.w), value);
  }

  /// Fills a part of the room's top-left quarter, and its three mirror images.
  void fill_mirrored(Rect room, Rect part) {
    for (const int x : {room.x + part.x, room.right() - part.right()}) {
      for (const int y : {room.y + part.y, room.bottom() - part.bottom()}) fill({x, y, part.w, part.h}, 0);
    }
  }

  /// One room over two places. It has pillars where the corridors leave room for them.
  void dig_hall(Point from, Point to) {
    const Size one = room_reach(from, 90);
    const Size other = room_reach(to, 90);
    const Size reach{std::min(one.w, other.w), std::min(one.h, other.h)};
    const Rect hall = unite(around(from, reach), around(to, reach));
    fill(hall, 1);
    if (std::min(reach.w, reach.h) >= 5) fill_mirrored(hall, pillar);
  }

  /// Plain, round, a cross, or with pillars. The two axes stay clear, since the doors are on them.
  void dig_room(Rect room) {
    fill(room, 1);
    const int shorter = std::min(room.w, room.h);
    const double style = random_.fraction();
    if (shorter >= 10 && style < 0.45) {
      fill_mirrored(room, pillar);
    } else if (shorter >= 8 && style < 0.3) {
      fill_mirrored(room, {0, 0, 2, 2});
    } else if (shorter >= 8 && style < 0.65) {
      fill_mirrored(room, {0, 0, 2, 1});
      fill_mirrored(room, {0, 0, 1, 2});
    } else if (shorter >= 6 && style < 0.25) {
      fill_mirrored(room, {0, 0, 1, 1});
    }
  }

  Random random_;
  std::vector<RoomBand> columns_;
  std::vector<RoomBand> rows_;
  DugFloor dug_;
};

}  // namespace

DugFloor dig_rooms(Size size, int scale, uint64_t seed) {
  return RoomDigger(size, scale, seed).dig();
}

}  // namespace scanloom
