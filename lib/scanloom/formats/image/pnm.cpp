#include "scanloom/formats/image/pnm.hpp"

#include <fmt/format.h>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"

namespace scanloom {
namespace {

bool is_pnm_space(uint8_t c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
bool is_pnm_digit(uint8_t c) {
  return c >= '0' && c <= '9';
}

/// The first byte that is neither white space nor part of a comment.
uint8_t next_pnm_byte(ByteReader& in) {
  for (bool comment = false;;) {
    const uint8_t c = in.u8();
    comment = c == '#' || (comment && c != '\n' && c != '\r');
    if (!comment && !is_pnm_space(c)) return c;
  }
}

/// The pixels of a text bitmap need no space between them, so a `most` of 1 takes one digit.
uint32_t read_pnm_number(ByteReader& in, uint32_t most) {
  const uint8_t first = next_pnm_byte(in);
  uint32_t value = first - '0';
  while (most > 1 && value <= most && in.remaining() > 0 && is_pnm_digit(in.rest()[0]))
    value = value * 10 + in.u8() - '0';
  if (!is_pnm_digit(first) || value > most)
    throw in.error(fmt::format("expected a number from 0 to {}", most));
  return value;
}

void read_pnm_bits(ByteReader& in, bool text, Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    if (!text) unpack_samples(in.take(packed_size(image.width(), 1)), 1, image.row(y));
    for (uint8_t& sample : image.row(y)) sample = (text ? read_pnm_number(in, 1) : sample) == 1 ? 0 : 255;
  }
}

void read_pnm_samples(ByteReader& in, bool text, uint32_t most, Image& image) {
  const bool wide = image.depth() == 16;
  const uint32_t full = wide ? 65535 : 255;
  for (auto out = image.bytes().begin(); out != image.bytes().end();) {
    const uint32_t value = text ? read_pnm_number(in, most) : wide ? in.u16_big() : in.u8();
    if (value > most)
      throw in.error(fmt::format("a sample of {} is over the header's greatest value, {}", value, most));
    const uint32_t scaled = most == full ? value : (value * full + most / 2) / most;
    if (wide) *out++ = static_cast<uint8_t>(scaled >> 8);
    *out++ = static_cast<uint8_t>(scaled);
  }
}

}  // namespace

bool is_pnm(ByteView file) {
  return file.size() > 2 && file[0] == 'P' && file[1] >= '1' && file[1] <= '6' &&
         (is_pnm_space(file[2]) || file[2] == '#');
}

Image decode_pnm(ByteView file) {
  if (!is_pnm(file)) throw Error("the file does not start as a PNM does");
  ByteReader in(file);
  const int type = in.take(2)[1] - '1';
  const bool text = type < 3;
  const bool bitmap = type % 3 == 0;
  const Size size{static_cast<int>(read_pnm_number(in, limits::image_side)),
                  static_cast<int>(read_pnm_number(in, limits::image_side))};
  const uint32_t most = bitmap ? 1 : read_pnm_number(in, 65535);
  if (most == 0) throw in.error("the greatest value of a sample is 0");
  const ImageLayout layout{size, type % 3 == 2 ? PixelKind::rgb : PixelKind::grey, most > 255 ? 16 : 8};
  // A header that was written as text on Windows ends in two bytes.
  const size_t stored = (bitmap ? packed_size(size.w, 1) : layout.row_bytes()) * size.h;
  in.skip(as_text(in.rest()).starts_with("\r\n") && in.remaining() >= stored + 2 ? 2 : 1);
  check_promised_size(size, text ? size.area() : stored, in.remaining());
  Image image(layout);
  if (bitmap) {
    read_pnm_bits(in, text, image);
  } else {
    read_pnm_samples(in, text, most, image);
  }
  return image;
}

}  // namespace scanloom
