#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "scanloom/model/grid.hpp"

namespace scanloom {

/// A global tile id with Tiled's flags in its top four bits. 0 is no tile.
using Gid = uint32_t;

constexpr Gid gid_flip_x = 1U << 31;
constexpr Gid gid_flip_y = 1U << 30;
/// On a hexagonal map, a turn of 60 degrees.
constexpr Gid gid_transpose = 1U << 29;
/// On a hexagonal map, a turn of 120 degrees. It means nothing on others.
constexpr Gid gid_turn_120 = 1U << 28;
constexpr Gid gid_id_mask = gid_turn_120 - 1;

/// The tiles of one layer: a grid from (0,0), or on an infinite map only the chunks that are in use.
class Cells {
 public:
  static constexpr int chunk_side = 16;
  using Visitor = std::function<void(Point corner, const Grid<Gid>& block)>;

  Cells() = default;
  Cells(Grid<Gid> grid) : grid_(std::move(grid)) {}

  bool operator==(const Cells&) const = default;
  /// 0 for a cell that is not stored.
  [[nodiscard]] Gid at(Point cell) const { return grid_.contains(cell) ? grid_[cell] : in_chunks(cell); }
  /// Outside the grid, it adds a chunk when it has to.
  void set(Point cell, Gid gid);

  /// Around the grid and the chunks.
  [[nodiscard]] Rect bounds() const { return unite(Rect::of(grid_.size()), chunk_bounds_); }
  /// Visits the grid, if there is one, and then the chunks by rows.
  void for_each_block(const Visitor& visit) const;

 private:
  [[nodiscard]] Gid in_chunks(Point cell) const;

  Grid<Gid> grid_;
  /// By the row and column of their first cell.
  std::map<std::pair<int, int>, Grid<Gid>> chunks_;
  Rect chunk_bounds_;
};

}  // namespace scanloom
