#include "scanloom/ops/heightmap/thumbnail.hpp"

#include <algorithm>

#include "scanloom/model/rows.hpp"
#include "scanloom/ops/heightmap/block_rows.hpp"

namespace scanloom {
namespace {

static_assert(band_rows * 255 <= UINT16_MAX, "a band's column sums are 16-bit");

Size thumbnail_size(Size picture, int most_side) {
  const int64_t longest = std::max({picture.w, picture.h, most_side});
  const auto shrink = [&](int64_t side) {
    return std::max(1, static_cast<int>((side * most_side + longest / 2) / longest));
  };
  return {shrink(picture.w), shrink(picture.h)};
}

}  // namespace

Thumbnail::Band::Band(Thumbnail& whole) : whole_(whole), column_sums_(sizeof(Rgba) * whole.picture_.w) {}

void Thumbnail::Band::add_row(int y, std::span<const Rgba> colors) {
  const int box_row = static_cast<int>(int64_t{y} * whole_.boxes_.height() / whole_.picture_.h);
  if (box_row != box_row_ && rows_ > 0) flush();
  box_row_ = box_row;
  ++rows_;
  add_samples({reinterpret_cast<const uint8_t*>(colors.data()), colors.size_bytes()}, column_sums_);
}

void Thumbnail::Band::flush() {
  const std::lock_guard lock(whole_.mutex_);
  const int64_t width = whole_.picture_.w;
  const std::span<Box> boxes = whole_.boxes_.row(box_row_);
  int64_t x = 0;
  for (int64_t column = 0; column < std::ssize(boxes); ++column) {
    for (Box& box = boxes[column]; x * std::ssize(boxes) < (column + 1) * width; ++x) {
      for (size_t channel = 0; channel < 3; ++channel) box.sums[channel] += column_sums_[4 * x + channel];
      box.pixels += rows_;
    }
  }
  std::ranges::fill(column_sums_, 0);
  rows_ = 0;
}

Thumbnail::Thumbnail(Size picture, int most_side)
    : picture_(picture), boxes_(thumbnail_size(picture, most_side)) {}

Image Thumbnail::image() const {
  Image result({boxes_.size(), PixelKind::rgb});
  uint8_t* sample = result.bytes().data();
  for (const Box& box : boxes_.cells()) {
    for (const uint64_t sum : box.sums) *sample++ = static_cast<uint8_t>((sum + box.pixels / 2) / box.pixels);
  }
  return result;
}

}  // namespace scanloom
