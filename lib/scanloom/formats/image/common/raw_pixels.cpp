#include "scanloom/formats/image/common/raw_pixels.hpp"

#include <algorithm>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

Bytes encode_raw_words(const Image& image, RawLayout layout) {
  Bytes file(image.size().area() * layout.bytes);
  uint8_t* out = file.data();
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (const Rgba color : row) {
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

Image transparency_mask(const Image& image) {
  Image mask({image.size(), PixelKind::grey});
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::transform(row_samples(image, y, "a"), mask.row(y).begin(),
                           [](uint8_t alpha) -> uint8_t { return alpha < 128 ? 255 : 0; });
  }
  return mask;
}

}  // namespace scanloom
