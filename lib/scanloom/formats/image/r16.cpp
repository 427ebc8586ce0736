#include "scanloom/formats/image/r16.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

int r16_side(ByteView file) {
  return static_cast<int>(std::lround(std::sqrt(static_cast<double>(file.size()) / 2)));
}

/// Ground is smooth, so its high bytes change far less than its low ones. Low bytes that never change are
/// only those of an 8-bit picture.
bool looks_big_endian(ByteView file) {
  int64_t first_steps = 0;
  int64_t second_steps = 0;
  for (size_t at = 2; at < file.size(); at += 2) {
    first_steps += std::abs(file[at] - file[at - 2]);
    second_steps += std::abs(file[at + 1] - file[at - 1]);
  }
  return first_steps > 0 && second_steps > 4 * first_steps;
}

}  // namespace

bool is_r16(ByteView file) {
  const size_t side = r16_side(file);
  return side > 0 && 2 * side * side == file.size();
}

Image decode_r16(ByteView file, Diagnostics& diagnostics) {
  if (!is_r16(file)) {
    throw Error(fmt::format("{} bytes are no square of 16-bit samples", file.size()))
        .hint("export the heights square and at 16 bits, or as a 16-bit PNG");
  }
  if (looks_big_endian(file)) {
    diagnostics.warn(
        "the samples look big-endian, and are read as little-endian; export them in Windows (IBM PC) byte "
        "order");
  }
  Image image({{r16_side(file), r16_side(file)}, PixelKind::grey, 16});
  const std::span<uint8_t> samples = image.bytes();
  for (size_t at = 0; at < file.size(); ++at) samples[at] = file[at ^ 1];
  return image;
}

}  // namespace scanloom
