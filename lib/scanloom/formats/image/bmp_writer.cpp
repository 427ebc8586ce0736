#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/bmp.hpp"
#include "scanloom/formats/sample_rows.hpp"

namespace scanloom {
namespace {

Bytes bmp_palette_bytes(const Image& image) {
  if (image.indexed()) return palette_samples(image.palette(), image.palette().size(), "bgr0");
  ByteWriter ramp;
  for (uint32_t level = 0; image.kind() == PixelKind::grey && level < 256; ++level)
    ramp.u32(level * 0x010101);
  return ramp.finish();
}

/// Alpha needs the masks of the 108-byte header. All else gets the 40-byte one, which any reader knows.
void write_bmp_headers(ByteWriter& out, Size size, uint32_t pixel_bytes, uint32_t stride,
                       uint32_t palette_bytes) {
  constexpr uint32_t pixels_per_metre = 2835;
  const bool alpha = pixel_bytes == 4;
  const uint32_t length = alpha ? 108 : 40;
  const uint32_t offset = 14 + length + palette_bytes;
  out.append("BM");
  for (const uint32_t value : {offset + stride * size.h, 0U, offset, length}) out.u32(value);
  out.u32(size.w);
  out.u32(size.h);
  out.u16(1);
  out.u16(8 * pixel_bytes);
  for (const uint32_t value :
       {alpha ? 3U : 0U, stride * size.h, pixels_per_metre, pixels_per_metre, palette_bytes / 4, 0U})
    out.u32(value);
  if (!alpha) return;
  for (const uint32_t mask : {0xFF0000U, 0xFF00U, 0xFFU, 0xFF000000U}) out.u32(mask);
  out.append("BGRs");
  out.fill(14 + length - out.size());
}

}  // namespace

Bytes encode_bmp(const Image& image) {
  constexpr std::array<std::string_view, 5> order_by_kind{"i", "g", "bgra", "bgr", "bgra"};
  const std::string_view order = order_by_kind.at(static_cast<size_t>(image.kind()));
  const size_t stride = (image.width() * order.size() + 3) / 4 * 4;
  const Bytes palette = bmp_palette_bytes(image);
  ByteWriter out;
  write_bmp_headers(out, image.size(), order.size(), stride, palette.size());
  out.append(palette);
  for (int y = image.height() - 1; y >= 0; --y) {
    out.append(row_samples(image, y, order));
    out.fill(stride - image.width() * order.size());
  }
  return out.finish();
}

}  // namespace scanloom
