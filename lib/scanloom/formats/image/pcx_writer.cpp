#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/pcx.hpp"
#include "scanloom/formats/sample_rows.hpp"

namespace scanloom {
namespace {

void write_pcx_header(ByteWriter& out, Size size, int planes, size_t stride) {
  constexpr int dots_per_inch = 72;
  out.append(Bytes{0x0A, 5, 1, 8});
  for (const int value : {0, 0, size.w - 1, size.h - 1, dots_per_inch, dots_per_inch}) out.u16(value);
  out.fill(65 - out.size());
  out.u8(planes);
  out.u16(static_cast<uint32_t>(stride));
  out.u16(1);
  out.fill(128 - out.size());
}

void write_pcx_runs(ByteWriter& out, ByteView plane) {
  for (size_t at = 0, count = 0; at < plane.size(); at += count) {
    count = 1;
    while (count < 63 && at + count < plane.size() && plane[at + count] == plane[at]) ++count;
    if (count > 1 || plane[at] >= 0xC0) out.u8(static_cast<uint32_t>(0xC0 | count));
    out.u8(plane[at]);
  }
}

}  // namespace

Bytes encode_pcx(const Image& image) {
  check_side_fits(image.size(), 65534, "PCX");
  const std::string_view channels = image.indexed() ? "i" : "rgb";
  Bytes plane(image.width() + image.width() % 2);
  ByteWriter out;
  write_pcx_header(out, image.size(), static_cast<int>(channels.size()), plane.size());
  for (int y = 0; y < image.height(); ++y) {
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      std::ranges::copy(row_samples(image, y, channels.substr(channel, 1)), plane.begin());
      write_pcx_runs(out, plane);
    }
  }
  if (image.indexed()) {
    out.u8(0x0C);
    out.append(palette_samples(image.palette(), limits::palette_colors, "rgb"));
  }
  return out.finish();
}

}  // namespace scanloom
