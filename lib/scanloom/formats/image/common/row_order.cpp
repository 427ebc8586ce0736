#include "scanloom/formats/image/common/row_order.hpp"

#include <algorithm>

namespace scanloom {
namespace {

void mirror_row(std::span<uint8_t> row, size_t step) {
  for (; row.size() > step; row = row.subspan(step, row.size() - 2 * step)) {
    std::ranges::swap_ranges(row.first(step), row.last(step));
  }
}

Image rows_as_columns(const Image& stored) {
  Image image(stored.layout().resized({stored.height(), stored.width()}));
  const size_t step = image.layout().pixel_bytes();
  const size_t stride = stored.layout().row_bytes();
  for (int y = 0; y < image.height(); ++y) {
    uint8_t* out = image.row(y).data();
    for (int x = 0; x < image.width(); ++x)
      out = std::copy_n(&stored.bytes()[x * stride + y * step], step, out);
  }
  return image;
}

}  // namespace

Image upright(Image stored, RowOrder order) {
  const int height = stored.height();
  for (int y = 0; order.right_to_left && y < height; ++y)
    mirror_row(stored.row(y), stored.layout().pixel_bytes());
  for (int y = 0; order.bottom_up && y < height / 2; ++y)
    std::ranges::swap_ranges(stored.row(y), stored.row(height - 1 - y));
  if (order.transposed) return rows_as_columns(stored);
  return stored;
}

}  // namespace scanloom
