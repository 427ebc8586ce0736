#include "scanloom/render/shot.hpp"

#include <algorithm>
#include <map>

#include "scanloom/base/limits.hpp"
#include "scanloom/render/draw/backdrop.hpp"
#include "scanloom/render/labels/cell_grid.hpp"

namespace scanloom {
namespace {

/// Along one axis, the view's pixel under each pixel of a frame.
std::vector<int> view_samples(int start, int length, int scaled_length, double factor) {
  std::vector<int> samples = nearest_samples(length, scaled_length, factor);
  for (int& sample : samples) sample += start;
  return samples;
}

Rect box_of_changes(const Grid<uint8_t>& changed, Rect within) {
  Rect box;
  for (int y = within.y; y < within.bottom(); ++y) {
    for (int x = within.x; x < within.right(); ++x) {
      if (changed[{x, y}] != 0) box = unite(box, {x - within.x, y - within.y, 1, 1});
    }
  }
  return box;
}

/// Traces the changes of the frame that starts at column `left` back to the view's own pixels.
std::vector<Cause> causes_in_frame(const RenderShot& shot, int64_t time, const Grid<uint8_t>& changed,
                                   int left) {
  const Size size = shot.frame_size();
  const Rect box = box_of_changes(changed, Rect::at({left, 0}, size));
  if (box.empty()) return {};
  const std::vector<int> columns = nearest_samples(shot.area.w, size.w, shot.scale.x);
  const std::vector<int> rows = nearest_samples(shot.area.h, size.h, shot.scale.y);
  const Point corner{columns[box.x], rows[box.y]};
  const Size traced_size{columns[box.right() - 1] - corner.x + 1, rows[box.bottom() - 1] - corner.y + 1};
  if (traced_size.area() > limits::image_pixels) return {};

  Grid<uint8_t> traced(traced_size);
  int64_t output_pixels = 0;
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); ++x) {
      if (changed[{left + x, y}] == 0) continue;
      traced[Point{columns[x], rows[y]} - corner] = 1;
      ++output_pixels;
    }
  }
  const int64_t view_pixels = std::ranges::count(traced.cells(), 1);
  std::vector<Cause> causes = shot.view->explain(traced, shot.area.corner() + corner, time);
  for (Cause& cause : causes) cause.pixels = cause.pixels * output_pixels / view_pixels;
  return causes;
}

}  // namespace

std::unique_ptr<RowSource> RenderShot::frame_rows(const Moment& moment) const {
  std::unique_ptr<RowSource> rows = view->draw(area, moment.time);
  if (background) rows = over_backdrop(std::move(rows), *background);
  rows = scale_rows(std::move(rows), scale);
  if (grid == nullptr) return rows;
  return with_cell_grid(std::move(rows), *grid, view_samples(area.x, area.w, frame_size().w, scale.x),
                        view_samples(area.y, area.h, frame_size().h, scale.y));
}

bool RenderShot::fits_a_gif() const {
  const Size size = frame_size();
  return std::max(size.w, size.h) <= limits::gif_side &&
         size.area() * std::ssize(moments) <= limits::image_pixels;
}

std::vector<Cause> causes_side_by_side(const RenderShot& shot, std::span<const Moment> moments,
                                       const Grid<uint8_t>& changed) {
  const Size size = shot.frame_size();
  if (changed.height() != size.h || changed.width() != size.w * std::ssize(moments)) return {};
  std::vector<Cause> all;
  std::map<std::pair<std::string, std::string>, size_t> positions;
  for (int i = 0; i < std::ssize(moments); ++i) {
    for (const Cause& cause : causes_in_frame(shot, moments[i].time, changed, i * size.w)) {
      const auto [entry, is_new] = positions.try_emplace({cause.what, cause.file}, all.size());
      if (is_new) all.push_back({0, cause.what, cause.file});
      all[entry->second].pixels += cause.pixels;
    }
  }
  std::ranges::stable_sort(all, std::greater{}, &Cause::pixels);
  return all;
}

}  // namespace scanloom
