#include "scanloom/render/labels/cell_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/model/map/cell_runs.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/text.hpp"

namespace scanloom {
namespace {

std::string grid_label(Point cell) {
  return fmt::format("{},{}", cell.x, cell.y);
}

/// Light on dark art and dark on light art.
Rgba grid_line_over(Rgba art) {
  constexpr int middle = 3 * 128;
  if (art.a < 128) return {128, 128, 128};
  const int towards = art.r + art.g + art.b > middle ? 0 : 255;
  const auto moved = [&](int value) { return static_cast<uint8_t>((value + 2 * towards) / 3); };
  return {moved(art.r), moved(art.g), moved(art.b)};
}

class GriddedRows : public RowSource {
 public:
  GriddedRows(std::unique_ptr<RowSource> picture, const MapGeometry& frame, std::vector<int> columns,
              std::vector<int> rows)
      : picture_(std::move(picture)),
        layout_{picture_->layout().size, PixelKind::rgba},
        frame_(frame),
        columns_(std::move(columns)),
        rows_(std::move(rows)),
        label_step_(label_step()) {}

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    Image pixels = to_rgba(picture_->read_band(band));
    const Rect area = band_area(layout_.size, band);
    draw_outlines(pixels, area.y);
    draw_labels(pixels, area);
    return pixels;
  }

 private:
  [[nodiscard]] bool is_on_map(Point cell) const { return frame_.cells.contains(frame_.wrapped(cell)); }

  /// The cell under each pixel of a row, and under the pixel before the first.
  [[nodiscard]] std::vector<Point> cells_of_row(int map_y) const {
    const auto cell_at = [&](int map_x) {
      return frame_.projection.pixel_to_cell(Point{map_x, map_y} - frame_.origin);
    };
    std::vector<Point> cells{cell_at(columns_.front() - 1)};
    for (const int map_x : columns_) cells.push_back(cell_at(map_x));
    return cells;
  }

  void draw_outlines(Image& pixels, int top) const {
    const auto is_border = [&](Point a, Point b) { return a != b && (is_on_map(a) || is_on_map(b)); };
    std::vector<Point> above = cells_of_row(top > 0 ? rows_[top - 1] : rows_.front() - 1);
    for (int y = 0; y < pixels.height(); ++y) {
      std::vector<Point> cells = cells_of_row(rows_[top + y]);
      const std::span<Rgba> row = pixels.rgba_row(y);
      for (size_t x = 0; x < row.size(); ++x) {
        if (is_border(cells[x + 1], cells[x]) || is_border(cells[x + 1], above[x + 1]))
          row[x] = grid_line_over(row[x]);
      }
      above = std::move(cells);
    }
  }

  /// The first of 1, 2, 5, 10, 20, ... at which the longest labels stay apart.
  [[nodiscard]] int label_step() const {
    const Rect cells = frame_.cells;
    const int width = std::max(text_size(grid_label(cells.corner())).w,
                               text_size(grid_label({cells.right() - 1, cells.bottom() - 1})).w) +
                      4;
    const auto fits = [](int64_t map_pixels, const std::vector<int>& samples, int needed) {
      return map_pixels * std::ssize(samples) >= int64_t{needed} * (samples.back() - samples.front() + 1);
    };
    const auto apart = [&](int64_t step, Point neighbour) {
      const Point away = frame_.projection.cell_to_pixel(neighbour) - frame_.projection.cell_to_pixel({});
      return fits(step * std::abs(away.x), columns_, width) ||
             fits(step * std::abs(away.y), rows_, text_height + 2);
    };
    for (int power = 1;; power *= 10) {
      for (const int step : {power, 2 * power, 5 * power}) {
        if (step > std::max(cells.w, cells.h) || (apart(step, {1, 0}) && apart(step, {0, 1}))) return step;
      }
    }
  }

  void draw_labels(Image& pixels, Rect area) const {
    const Size box = frame_.projection.box();
    const Point to_centre{box.w / 2, box.h / 2};
    const int first = rows_[std::max(area.y - text_height, 0)];
    const int last = rows_[std::min(area.bottom() + text_height, layout_.size.h - 1)];
    const Rect centres{columns_.front(), first, columns_.back() - columns_.front() + 1, last - first + 1};
    const Rect window = centres.moved(Point{} - frame_.origin - to_centre);
    for_each_cell(cell_runs(frame_.projection, {}, window, frame_.cells), [&](Point cell) {
      const Point centre = frame_.cell_to_pixel(cell) + to_centre;
      if (cell.x % label_step_ != 0 || cell.y % label_step_ != 0 || !centres.contains(centre)) return;
      const Point at{static_cast<int>(std::ranges::lower_bound(columns_, centre.x) - columns_.begin()),
                     static_cast<int>(std::ranges::lower_bound(rows_, centre.y) - rows_.begin()) - area.y};
      const std::string label = grid_label(cell);
      draw_outlined_text(pixels, at - Point{text_size(label).w / 2, text_height / 2 - 1}, label);
    });
  }

  std::unique_ptr<RowSource> picture_;
  ImageLayout layout_;
  MapGeometry frame_;
  std::vector<int> columns_;
  std::vector<int> rows_;
  int label_step_;
};

}  // namespace

std::unique_ptr<RowSource> with_cell_grid(std::unique_ptr<RowSource> picture, const MapGeometry& frame,
                                          std::vector<int> columns, std::vector<int> rows) {
  return std::make_unique<GriddedRows>(std::move(picture), frame, std::move(columns), std::move(rows));
}

}  // namespace scanloom
