#include "scanloom/formats/image/common/image_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/text.hpp"

namespace scanloom {

void check_promised_size(Size size, uint64_t needed, size_t available, size_t best_ratio,
                         int64_t most_pixels) {
  limits::check_image_size(size.w, size.h, most_pixels);
  if (needed <= uint64_t{available} * best_ratio) return;
  throw Error(
      fmt::format("the file is truncated: its header promises {}x{} pixels, which {} bytes cannot hold",
                  size.w, size.h, available))
      .hint("copy or save the file again");
}

void check_indices(const Image& image, int top) {
  const int entries = image.palette().size();
  if (!image.indexed() || entries == limits::palette_colors) return;
  const ByteView indices = image.bytes();
  uint8_t highest = 0;
  for (const uint8_t index : indices) highest = std::max(highest, index);
  if (highest < entries) return;
  const auto at =
      std::ranges::find_if(indices, [&](uint8_t index) { return index >= entries; }) - indices.begin();
  throw Error(
      fmt::format("index {} is past the end of the palette, which has {} entries", indices[at], entries))
      .at(fmt::format("pixel {},{}", at % image.width(), top + at / image.width()));
}

void check_has_frame(int frame, int64_t count) {
  if (frame < count) return;
  throw Error(fmt::format("there is no frame {}: it has {}", frame, counted(count, "frame")))
      .hint("frames count from 0");
}

void check_side_fits(Size size, int most, std::string_view format) {
  if (size.w <= most && size.h <= most) return;
  throw Error(fmt::format("{}x{} is larger than a {} can be ({}x{})", size.w, size.h, format, most, most))
      .hint("write a PNG");
}

Error unsupported(const std::string& feature, const std::string& advice) {
  return Error(feature + " is not supported").hint(advice);
}

}  // namespace scanloom
