// A separable tent filter in integers. Enlarging, it is linear interpolation; shrinking, it widens to the new
// spacing, so that every height counts.

#include "scanloom/ops/heightmap/height_export.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace scanloom {
namespace {

/// The weights of the source samples from `first` that make one new sample.
struct TentTaps {
  int first = 0;
  std::vector<int64_t> weights = {};
  int64_t total = 0;

  [[nodiscard]] uint16_t average(int64_t sum) const {
    return static_cast<uint16_t>((sum + total / 2) / total);
  }
};

std::vector<TentTaps> tent_taps(int from, int to) {
  // In these units the source's samples and the new ones all lie on whole numbers.
  const int64_t source_step = std::max(to - 1, 1);
  const int64_t new_step = from - 1;
  std::vector<TentTaps> all(to);
  for (int i = 0; i < to; ++i) {
    const int64_t centre = i * new_step;
    const int64_t radius = i == 0 || i == to - 1 ? source_step : std::max(source_step, new_step);
    TentTaps& taps = all[i];
    taps.first = static_cast<int>(floor_div(centre - radius, source_step) + 1);
    for (int64_t at = taps.first * source_step; at < centre + radius; at += source_step) {
      taps.weights.push_back(radius - std::abs(at - centre));
      taps.total += taps.weights.back();
    }
  }
  return all;
}

class ExportedHeights : public RowSource {
 public:
  ExportedHeights(const Grid<uint16_t>& heights, Size size, bool flip_rows)
      : heights_(heights),
        layout_{size, PixelKind::grey, 16},
        columns_(tent_taps(heights.width(), size.w)),
        rows_(tent_taps(heights.height(), size.h)) {
    if (flip_rows) std::ranges::reverse(rows_);
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    const Rect area = band_area(layout_.size, band);
    Image result(layout_.resized(area.size()));
    for (int y = 0; y < area.h; ++y) stretch_row(blend_rows(rows_[area.y + y]), result.row(y).data());
    return result;
  }

 private:
  [[nodiscard]] std::vector<uint16_t> blend_rows(const TentTaps& taps) const {
    const std::span<const uint16_t> first = heights_.row(taps.first);
    std::vector<uint16_t> blended(first.begin(), first.end());
    if (taps.weights.size() == 1) return blended;
    std::vector<int64_t> sums(blended.size());
    for (int tap = 0; tap < std::ssize(taps.weights); ++tap) {
      const std::span<const uint16_t> row = heights_.row(taps.first + tap);
      for (size_t x = 0; x < sums.size(); ++x) sums[x] += taps.weights[tap] * row[x];
    }
    std::ranges::transform(sums, blended.begin(), [&](int64_t sum) { return taps.average(sum); });
    return blended;
  }

  void stretch_row(const std::vector<uint16_t>& row, uint8_t* out) const {
    for (const TentTaps& taps : columns_) {
      uint16_t height = row[taps.first];
      if (taps.weights.size() > 1) {
        height = taps.average(std::inner_product(taps.weights.begin(), taps.weights.end(),
                                                 row.begin() + taps.first, int64_t{0}));
      }
      *out++ = static_cast<uint8_t>(height >> 8);
      *out++ = static_cast<uint8_t>(height);
    }
  }

  const Grid<uint16_t>& heights_;
  ImageLayout layout_;
  std::vector<TentTaps> columns_;
  std::vector<TentTaps> rows_;
};

}  // namespace

std::unique_ptr<RowSource> exported_heights(const Grid<uint16_t>& heights, Size size, bool flip_rows) {
  return std::make_unique<ExportedHeights>(heights, size, flip_rows);
}

}  // namespace scanloom
