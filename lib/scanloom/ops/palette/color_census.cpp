#include "scanloom/ops/palette/color_census.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <memory>

#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// Opaque 8-bit colours, which nearly all are, take a bit each. The others are sorted now and then.
class DistinctColors {
 public:
  void add(Rgba color) {
    if (color.a != 255) return add_other(color.packed());
    std::unique_ptr<Page>& page = pages_[color.r];
    if (!page) page = std::make_unique<Page>();
    (*page)[color.g << 8 | color.b] = true;
  }

  void add_other(uint64_t key) {
    if (!others_.empty() && others_.back() == key) return;
    others_.push_back(key);
    if (others_.size() > 2 * sorted_ + 4096) drop_repeats();
  }

  int64_t count() {
    drop_repeats();
    size_t total = others_.size();
    for (const std::unique_ptr<Page>& page : pages_) total += page ? page->count() : 0;
    return static_cast<int64_t>(total);
  }

 private:
  using Page = std::bitset<1 << 16>;

  void drop_repeats() {
    std::sort(others_.begin(), others_.end());
    others_.erase(std::unique(others_.begin(), others_.end()), others_.end());
    sorted_ = others_.size();
  }

  /// By red.
  std::array<std::unique_ptr<Page>, 256> pages_;
  std::vector<uint64_t> others_;
  size_t sorted_ = 0;
};

/// Notes the alpha, and says whether the pixel is visible.
bool note_alpha(int alpha, int opaque, ColorCensus& census) {
  census.has_clear |= alpha == 0;
  census.has_translucent |= alpha != 0 && alpha != opaque;
  return alpha != 0;
}

ColorCensus census_of_indices(const std::vector<Frame>& frames, const Palette& palette) {
  std::bitset<256> used;
  for (const Frame& frame : frames) used |= indices_in_use(frame.image);
  ColorCensus census{.indices = std::vector<int>()};
  for (int index = 0; index < palette.size(); ++index) {
    if (!used[index]) continue;
    census.indices->push_back(index);
    if (note_alpha(palette.colors[index].a, 255, census)) ++census.colors;
  }
  return census;
}

void count_8_bit_colors(const Image& image, DistinctColors& distinct, ColorCensus& census) {
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (const Rgba color : row) {
      if (note_alpha(color.a, 255, census)) distinct.add(color);
    }
  }
}

void count_16_bit_colors(const Image& image, DistinctColors& distinct, ColorCensus& census) {
  const size_t step = image.layout().pixel_bytes();
  const bool has_alpha = image.layout().channels() % 2 == 0;
  for (ByteView rest = image.bytes(); !rest.empty(); rest = rest.subspan(step)) {
    uint64_t key = 0;
    for (const uint8_t byte : rest.first(step)) key = key << 8 | byte;
    if (!has_alpha || note_alpha(static_cast<uint16_t>(key), 65535, census)) distinct.add_other(key);
  }
}

}  // namespace

ColorCensus take_color_census(const std::vector<Frame>& frames) {
  if (const std::optional<Palette> palette = common_palette(frames))
    return census_of_indices(frames, *palette);
  ColorCensus census;
  DistinctColors distinct;
  for (const Frame& frame : frames) {
    (frame.image.depth() == 16 ? count_16_bit_colors : count_8_bit_colors)(frame.image, distinct, census);
  }
  census.colors = distinct.count();
  return census;
}

}  // namespace scanloom
