#include "scanloom/ops/visible_box.hpp"

#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

Rect visible_box_of_band(const Image& band) {
  const auto shows = [](Rgba color) { return color.a != 0; };
  std::vector<Rgba> row(band.width());
  Rect box;
  for (int y = 0; y < band.height(); ++y) {
    pixels_to_rgba(band.layout(), band.row(y), row);
    const auto first = std::ranges::find_if(row, shows);
    if (first == row.end()) continue;
    const auto end = std::find_if(row.rbegin(), row.rend(), shows).base();
    box = unite(box, {static_cast<int>(first - row.begin()), y, static_cast<int>(end - first), 1});
  }
  return box;
}

}  // namespace

Rect visible_box(RowSource& picture, Workers& workers) {
  std::vector<Rect> boxes(band_count(picture.layout().size));
  workers.for_each(boxes.size(), [&](size_t index) {
    const int band = static_cast<int>(index);
    boxes[index] = visible_box_of_band(picture.read_band(band)).moved({0, band * band_rows});
  });
  Rect box;
  for (const Rect& part : boxes) box = unite(box, part);
  return box;
}

}  // namespace scanloom
