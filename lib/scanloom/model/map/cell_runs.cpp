#include "scanloom/model/map/cell_runs.hpp"

namespace scanloom {
namespace {

/// Whole numbers from `first` to `last`, both included.
struct CellSpan {
  int first;
  int last;

  [[nodiscard]] CellSpan within(int least, int most) const {
    return {std::max(first, least), std::min(last, most)};
  }
  [[nodiscard]] int count() const { return last - first + 1; }
};

/// The lines that start from pixel `first` up to `end`, when every two lines take `double_pitch` pixels.
CellSpan lines_between(int first, int end, int double_pitch) {
  const auto line = [&](int64_t half_pixels) {
    return static_cast<int>(
        std::clamp<int64_t>(floor_div<int64_t>(half_pixels, double_pitch), -(1 << 29), 1 << 29));
  };
  return {line(2 * int64_t{first} + double_pitch - 1), line(2 * int64_t{end} - 1)};
}

/// A line across the screen has one x + y, and x - y rises along it.
std::vector<CellRun> diamond_runs(Size tile, Rect window, Rect cells) {
  const CellSpan sums = lines_between(window.y, window.bottom(), tile.h)
                            .within(cells.x + cells.y, cells.right() + cells.bottom() - 2);
  const CellSpan differences = lines_between(window.x, window.right(), tile.w);
  std::vector<CellRun> runs;
  for (int sum = sums.first; sum <= sums.last; ++sum) {
    const CellSpan xs =
        CellSpan{floor_div(sum + differences.first + 1, 2), floor_div(sum + differences.last, 2)}
            .within(cells.x, cells.right() - 1)
            .within(sum - cells.bottom() + 1, sum - cells.y);
    runs.push_back({{xs.first, sum - xs.first}, {1, -1}, xs.count()});
  }
  return runs;
}

/// For the projections whose rows are level.
std::vector<CellRun> level_row_runs(const Projection& projection, Rect window, Rect cells) {
  const CellSpan ys = lines_between(window.y, window.bottom(), projection.cell_to_pixel({0, 2}).y)
                          .within(cells.y, cells.bottom() - 1);
  std::vector<CellRun> runs;
  for (int y = ys.first; y <= ys.last; ++y) {
    const int left = projection.cell_to_pixel({0, y}).x;
    const CellSpan xs = lines_between(window.x - left, window.right() - left, 2 * projection.box().w)
                            .within(cells.x, cells.right() - 1);
    runs.push_back({{xs.first, y}, {1, 0}, xs.count()});
  }
  return runs;
}

/// Each row is two lines: the columns that stay, and those that are moved down.
std::vector<CellRun> staggered_column_runs(const Projection& projection, Rect window, Rect cells) {
  const int height = projection.box().h;
  const CellSpan ys =
      lines_between(window.y - height / 2, window.bottom(), 2 * height).within(cells.y, cells.bottom() - 1);
  const CellSpan xs = lines_between(window.x, window.right(), projection.cell_to_pixel({2, 0}).x)
                          .within(cells.x, cells.right() - 1);
  const int staying = projection.stagger.even ? 1 : 0;
  std::vector<CellRun> runs;
  for (int y = ys.first; y <= ys.last; ++y) {
    for (const int parity : {staying, 1 - staying}) {
      const int x = xs.first + ((xs.first ^ parity) & 1);
      runs.push_back({{x, y}, {2, 0}, floor_div(xs.last - x, 2) + 1});
    }
  }
  return runs;
}

}  // namespace

std::vector<CellRun> cell_runs(const Projection& projection, RenderOrder order, Rect window, Rect cells) {
  if (window.empty() || cells.empty()) return {};
  if (projection.kind == ProjectionKind::diamond) return diamond_runs(projection.tile, window, cells);
  if (projection.is_staggered() && projection.stagger.columns)
    return staggered_column_runs(projection, window, cells);
  std::vector<CellRun> runs = level_row_runs(projection, window, cells);
  if (projection.kind != ProjectionKind::square) return runs;
  if (order == RenderOrder::right_up || order == RenderOrder::left_up) std::ranges::reverse(runs);
  if (order == RenderOrder::left_down || order == RenderOrder::left_up) {
    for (CellRun& run : runs) run = {run.first + Point{run.count - 1, 0}, {-1, 0}, run.count};
  }
  return runs;
}

// The first two and the last line each way hold every extreme.
Rect boxes_around(const Projection& projection, Rect cells) {
  Rect around;
  for (const int y : {0, std::min(1, cells.h - 1), cells.h - 1}) {
    for (const int x : {0, std::min(1, cells.w - 1), cells.w - 1}) {
      around =
          unite(around, Rect::at(projection.cell_to_pixel(cells.corner() + Point{x, y}), projection.box()));
    }
  }
  return around;
}

}  // namespace scanloom
