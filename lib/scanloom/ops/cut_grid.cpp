#include "scanloom/ops/cut_grid.hpp"

#include <fmt/core.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

std::vector<Frame> cut_grid(const std::vector<Frame>& frames, Size cell) {
  std::vector<Frame> cells;
  for (const Frame& frame : frames) {
    const Size size = frame.image.size();
    if (size.w % cell.w != 0 || size.h % cell.h != 0) {
      throw Error(fmt::format("{}x{} is no whole number of {}x{} cells: {} columns and {} rows are left over",
                              size.w, size.h, cell.w, cell.h, size.w % cell.w, size.h % cell.h))
          .hint("choose a --grid that divides it");
    }
    limits::check(std::ssize(cells) + size.area() / cell.area(), limits::frames, "grid cells");
    for (int y = 0; y < size.h; y += cell.h) {
      for (int x = 0; x < size.w; x += cell.w) {
        Frame part{crop(frame.image, Rect::at({x, y}, cell)), frame.duration};
        if (frame.anchor) part.anchor = *frame.anchor - Point{x, y};
        cells.push_back(std::move(part));
      }
    }
  }
  return cells;
}

}  // namespace scanloom
