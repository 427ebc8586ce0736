#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/bmp.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/masked_pixels.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/common/row_order.hpp"

namespace scanloom {
namespace {

enum class BmpCompression : uint32_t { none, rle8, rle4, masks, jpeg, png, masks_with_alpha };

constexpr uint32_t bmp_os2_header = 12;
constexpr uint32_t bmp_os2_long_header = 64;

struct BmpHeader {
  uint32_t pixels_offset = 0;
  uint32_t length = 0;
  Size size;
  bool bottom_up = true;
  int bits = 0;
  BmpCompression compression = BmpCompression::none;
  uint32_t palette_size = 0;

  [[nodiscard]] bool has_runs() const {
    return compression == BmpCompression::rle8 || compression == BmpCompression::rle4;
  }
};

void check_bmp_encoding(const BmpHeader& header) {
  const BmpCompression compression = header.compression;
  const int bits = header.bits;
  if (header.length == bmp_os2_long_header && compression > BmpCompression::rle4)
    throw unsupported("OS/2's Huffman or 24-bit RLE compression");
  if (compression == BmpCompression::jpeg || compression == BmpCompression::png)
    throw unsupported("a BMP that wraps a JPEG or a PNG");
  const bool plain = compression == BmpCompression::none &&
                     (bits == 24 || (bits <= 32 && std::has_single_bit(unsigned(bits))));
  const bool masked =
      (compression == BmpCompression::masks || compression == BmpCompression::masks_with_alpha) &&
      (bits == 16 || bits == 32);
  if (plain || masked || (compression == BmpCompression::rle8 && bits == 8) ||
      (compression == BmpCompression::rle4 && bits == 4))
    return;
  throw unsupported(
      fmt::format("a BMP of {} bits a pixel with compression {}", bits, static_cast<uint32_t>(compression)));
}

BmpHeader read_bmp_header(ByteReader& in) {
  BmpHeader header;
  in.seek(10);
  header.pixels_offset = in.u32();
  header.length = in.u32();
  const bool os2 = header.length == bmp_os2_header;
  const int64_t width = os2 ? in.u16() : in.i32();
  const int64_t height = os2 ? in.u16() : in.i32();
  limits::check_image_size(width, std::abs(height));
  header.size = {static_cast<int>(width), static_cast<int>(std::abs(height))};
  header.bottom_up = height > 0;
  in.skip(2);
  header.bits = in.u16();
  if (header.length >= 20) header.compression = static_cast<BmpCompression>(in.u32());
  if (header.length >= 36) {
    in.skip(12);
    header.palette_size = in.u32();
  }
  check_bmp_encoding(header);
  if (header.pixels_offset < 14 + header.length) {
    throw Error(
        fmt::format("the pixels are said to start at byte {}, inside the header", header.pixels_offset));
  }
  return header;
}

PixelMasks read_bmp_masks(ByteReader& in, const BmpHeader& header) {
  PixelMasks masks{header.bits / 8};
  if (header.bits == 16) masks.color = masks_555;
  const bool stated = header.compression != BmpCompression::none;
  if (stated) {
    in.seek(54);
    masks.color = {in.u32(), in.u32(), in.u32()};
  }
  if (header.compression == BmpCompression::masks_with_alpha ||
      (header.length >= 56 && header.length != bmp_os2_long_header)) {
    in.seek(66);
    masks.alpha = in.u32();
    if (!stated && (header.bits != 32 || masks.alpha != 0xFF000000)) masks.alpha = 0;
  }
  return masks;
}

Palette read_bmp_palette(ByteReader& in, const BmpHeader& header) {
  in.seek(14 + header.length);
  const size_t entry_bytes = header.length == bmp_os2_header ? 3 : 4;
  const size_t stated = header.palette_size != 0 ? header.palette_size : 1U << header.bits;
  const size_t room = (header.pixels_offset - in.position()) / entry_bytes;
  Palette palette;
  palette.colors.resize(std::min({stated, room, size_t{limits::palette_colors}}));
  for (Rgba& color : palette.colors) {
    const ByteView entry = in.take(entry_bytes);
    color = {entry[2], entry[1], entry[0]};
  }
  return palette;
}

/// Puts pixels at `at` and moves it on, leaving out the padding that some writers add to a row.
void put_bmp_pixels(ByteView packed, int count, int bits, Point& at, Image& image) {
  const int kept = std::min(count, image.width() - at.x);
  unpack_samples(packed, bits, image.row(at.y).subspan(at.x, kept));
  at.x += kept;
}

// Pairs of bytes: a count and a value, or 0 and then 0 (end of row), 1 (end), 2 (skip right and up) or the
// number of plain pixels that follow, padded to 2 bytes.
void expand_bmp_runs(ByteReader& in, int bits, Image& image) {
  std::array<uint8_t, 255> run{};
  for (Point at; at.y < image.height() && at != Point{image.width(), image.height() - 1};) {
    const int count = in.u8();
    const int value = in.u8();
    if (count > 0) {
      std::fill_n(run.begin(), count, value);
      put_bmp_pixels(run, count, bits, at, image);
    } else if (value == 0) {
      at = {0, at.y + 1};
    } else if (value == 1) {
      return;
    } else if (value == 2) {
      at = {std::min(at.x + in.u8(), image.width()), at.y + in.u8()};
    } else {
      put_bmp_pixels(in.take((packed_size(value, bits) + 1) / 2 * 2), value, bits, at, image);
    }
  }
}

size_t bmp_stride(const BmpHeader& header) {
  return (packed_size(header.size.w, header.bits) + 3) / 4 * 4;
}

/// The last row may lack its padding.
ByteView read_bmp_rows(ByteReader& in, const BmpHeader& header) {
  in.seek(header.pixels_offset);
  const size_t needed = bmp_stride(header) * (header.size.h - 1) + packed_size(header.size.w, header.bits);
  check_promised_size(header.size, needed, in.remaining());
  return in.take(needed);
}

Image read_indexed_bmp(ByteReader& in, const BmpHeader& header) {
  const ImageLayout layout{header.size, PixelKind::indexed, 8, read_bmp_palette(in, header)};
  if (header.has_runs()) {
    in.seek(header.pixels_offset);
    Image image(layout);
    expand_bmp_runs(in, header.bits, image);
    return image;
  }
  const ByteView rows = read_bmp_rows(in, header);
  Image image(layout);
  for (int y = 0; y < image.height(); ++y)
    unpack_samples(rows.subspan(y * bmp_stride(header)), header.bits, image.row(y));
  return image;
}

Image read_truecolor_bmp(ByteReader& in, const BmpHeader& header) {
  const PixelMasks masks = read_bmp_masks(in, header);
  return unmask_pixels(read_bmp_rows(in, header), bmp_stride(header), header.size, masks);
}

}  // namespace

bool is_bmp(ByteView file) {
  if (file.size() < 18 || !as_text(file).starts_with("BM")) return false;
  const uint32_t header_length = ByteReader(file.subspan(14)).u32();
  return header_length == bmp_os2_header || (header_length >= 16 && header_length <= 124);
}

Image decode_bmp(ByteView file) {
  if (!is_bmp(file)) throw Error("the file does not start as a BMP does");
  ByteReader in(file);
  const BmpHeader header = read_bmp_header(in);
  Image image = upright(header.bits <= 8 ? read_indexed_bmp(in, header) : read_truecolor_bmp(in, header),
                        {.bottom_up = header.bottom_up});
  check_indices(image);
  return image;
}

}  // namespace scanloom
