#include "scanloom/formats/image/common/raw_pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

Bytes encode_raw_words(const Image& image, RawLayout layout) {
  Bytes file(image.size().area() * layout.bytes);
  uint8_t* out = file.data();
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (Rgba color : row) {
      if (layout.blue_first) std::swap(color.r, color.b);
      uint32_t word = color.a >> (8 - layout.alpha);
      word = word << layout.red | color.r >> (8 - layout.red);
      word = word << layout.green | color.g >> (8 - layout.green);
      word = word << layout.blue | color.b >> (8 - layout.blue);
      for (int i = 0; i < layout.bytes; ++i) *out++ = static_cast<uint8_t>(word >> (8 * i));
    }
  }
  return file;
}

Bytes encode_raw_rgb(const Image& image) {
  ByteWriter out;
  for (int y = 0; y < image.height(); ++y) out.append(row_samples(image, y, "rgb"));
  return out.finish();
}

Bytes encode_mode_x(const Image& image) {
  constexpr size_t planes = 4;
  if (image.width() % planes != 0) {
    throw Error(fmt::format("Mode X needs a width that is a multiple of 4, not {}", image.width()))
        .hint("widen the picture");
  }
  const ByteView indices = image.bytes();
  Bytes file(indices.size());
  for (size_t at = 0; at < indices.size(); ++at)
    file[at % planes * (indices.size() / planes) + at / planes] = indices[at];
  return file;
}

Bytes encode_bitplanes(const Image& image, std::optional<int> planes) {
  const unsigned highest = std::ranges::max(image.bytes());
  unsigned last = image.palette().size() - 1;
  while (last > highest && image.palette().colors[last].with_alpha(255) == Rgba{}) --last;
  const int count = planes.value_or(std::bit_width(last | 1));
  if (highest >> count != 0) {
    const auto at = std::ranges::find(image.bytes(), highest) - image.bytes().begin();
    throw Error(fmt::format("index {} does not fit in {}", highest, counted(count, "plane")))
        .at(fmt::format("pixel ({},{})", at % image.width(), at / image.width()))
        .hint("give more --planes, or a shorter --palette");
  }
  const size_t row_bytes = (image.width() + 7) / 8;
  Bytes file(row_bytes * image.height() * count);
  uint8_t* out = file.data();
  for (int plane = 0; plane < count; ++plane) {
    for (int y = 0; y < image.height(); ++y, out += row_bytes) {
      for (int x = 0; x < image.width(); ++x) out[x / 8] |= (image.row(y)[x] >> plane & 1) << (7 - x % 8);
    }
  }
  return file;
}

Image transparency_mask(const Image& image) {
  Image mask({image.size(), PixelKind::grey});
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::transform(row_samples(image, y, "a"), mask.row(y).begin(),
                           [](uint8_t alpha) -> uint8_t { return alpha < 128 ? 255 : 0; });
  }
  return mask;
}

}  // namespace scanloom
