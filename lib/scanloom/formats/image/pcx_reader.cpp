#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/pcx.hpp"
#include "scanloom/model/rgb_kernels.hpp"

namespace scanloom {
namespace {

constexpr size_t pcx_palette_bytes = 768;
constexpr uint8_t pcx_palette_marker = 0x0C;

struct PcxHeader {
  int version = 0;
  bool rle = false;
  int bits = 0;
  Size size;
  ByteView palette;
  int planes = 0;
  size_t stride = 0;
  bool says_grey = false;
};

PcxHeader read_pcx_header(ByteReader in) {
  PcxHeader header;
  in.skip(1);
  header.version = in.u8();
  header.rle = in.u8() != 0;
  header.bits = in.u8();
  const Point corner{in.u16(), in.u16()};
  header.size = {in.u16() - corner.x + 1, in.u16() - corner.y + 1};
  in.seek(16);
  header.palette = in.take(48);
  in.seek(65);
  header.planes = in.u8();
  header.stride = in.u16();
  header.says_grey = in.u16() == 2;

  limits::check_image_size(header.size.w, header.size.h);
  const bool in_planes =
      header.bits == 1 ? header.planes <= 4 : header.bits == 8 && (header.planes == 3 || header.planes == 4);
  if (header.planes == 0 || (header.planes > 1 && !in_planes)) {
    throw unsupported(fmt::format("a PCX of {} planes of {} bits", header.planes, header.bits));
  }
  if (header.stride < packed_size(header.size.w, header.bits)) {
    throw Error(fmt::format("{} bytes per line are too few for a width of {}", header.stride, header.size.w))
        .at("byte 66");
  }
  return header;
}

static_assert(std::endian::native == std::endian::little);

/// Of 64 bytes, a bit for each of 0xC0 or more. Such a byte is a run's count, or else its value.
inline uint64_t pcx_count_bits(const uint8_t* bytes) {
  uint64_t bits = 0;
  SCANLOOM_UNROLL
  for (size_t word = 0; word < 8; ++word) {
    uint64_t eight = 0;
    std::memcpy(&eight, bytes + 8 * word, 8);
    // The product gathers the eight top bits in its top byte.
    bits |= ((eight & eight << 1 & 0x8080808080808080) * 0x0002040810204081 >> 56) << 8 * word;
  }
  return bits;
}

/// Expands from one run to the next while both ends are far enough to copy blindly. Returns how many bytes it
/// took, and moves `out` on.
SCANLOOM_VECTOR_KERNEL size_t expand_pcx_blocks_kernel(ByteView packed, uint8_t*& out,
                                                       const uint8_t* out_end) {
  constexpr size_t block = 64;
  constexpr size_t half = block / 2;
  uint8_t* to = out;
  size_t at = 0;
  while (at + 2 * block <= packed.size() && out_end - to > std::ptrdiff_t{2 * block}) {
    const uint8_t* const from = &packed[at];
    uint64_t counts = pcx_count_bits(from);
    size_t done = 0;
    if (counts == 0) {
      std::memcpy(to, from, block);
      to += done = block;
    }
    while (counts != 0 && out_end - to > std::ptrdiff_t{2 * block}) {
      const size_t count_at = std::countr_zero(counts);
      const size_t singles = count_at - done;
      const size_t length = from[count_at] & 0x3F;
      const uint8_t value = from[count_at + 1];
      std::memcpy(to, from + done, half);
      if (singles > half) std::memcpy(to, from + done, block);
      to += singles;
      std::memset(to, value, half);
      if (length > half) std::memset(to, value, block);
      to += length;
      done = count_at + 2;
      counts &= ~(3 * (counts & (0 - counts)));
    }
    at += done;
  }
  out = to;
  return at;
}

/// Runs may cross the end of a row, and may be empty.
Bytes expand_pcx_runs(ByteReader& in, size_t size) {
  Bytes expanded(size);
  uint8_t* out = expanded.data();
  const uint8_t* const end = out + size;
  in.skip(expand_pcx_blocks_kernel(in.rest(), out, end));
  while (out < end) {
    const uint8_t byte = in.u8();
    if (byte < 0xC0) {
      *out++ = byte;
    } else {
      out = std::fill_n(out, std::min<std::ptrdiff_t>(byte & 0x3F, end - out), in.u8());
    }
  }
  return expanded;
}

Bytes read_pcx_planes(ByteReader& in, const PcxHeader& header) {
  const size_t size = header.stride * header.planes * header.size.h;
  check_promised_size(header.size, size, in.remaining(), header.rle ? 32 : 1);
  if (header.rle) return expand_pcx_runs(in, size);
  const ByteView planes = in.take(size);
  return {planes.begin(), planes.end()};
}

Palette pcx_entries(ByteView rgb) {
  Palette palette;
  palette.colors.resize(rgb.size() / 3);
  add_opaque_alpha(rgb.data(), palette.colors);
  return palette;
}

/// The 16 colours of the IBM PC's text mode.
Rgba ega_color(int index) {
  const auto level = [&](int bit) {
    return static_cast<uint8_t>((index >> bit & 1) * 0xAA + (index >> 3) * 0x55);
  };
  return {level(2), index == 6 ? uint8_t{0x55} : level(1), level(0)};
}

/// Byte 0 has the background, and byte 3 the flags for no colour burst, the second palette and intensity.
Palette cga_palette(ByteView header_palette) {
  const int flags = header_palette[3];
  const std::array<int, 3> colors = flags & 0x80   ? std::array{3, 4, 7}
                                    : flags & 0x40 ? std::array{3, 5, 7}
                                                   : std::array{2, 4, 6};
  Palette palette{{ega_color(header_palette[0] >> 4)}};
  for (const int index : colors) palette.colors.push_back(ega_color(index + (flags & 0x20 ? 8 : 0)));
  return palette;
}

bool is_blank_in_pcx(ByteView bytes, uint8_t mask = 0xFF) {
  return std::ranges::all_of(bytes, [&](uint8_t byte) { return (byte & mask) == 0; });
}

/// A CGA header leaves entries 2 and 3 blank. So does an RGB one of two colours, but that one fills the green
/// or blue of entry 0, and its pixels stay off the blank entries.
bool names_cga_palette(const PcxHeader& header, ByteView planes) {
  constexpr uint8_t high_bits = 0xAA;
  return header.bits == 2 && is_blank_in_pcx(header.palette.subspan(6, 6)) &&
         (is_blank_in_pcx(header.palette.subspan(1, 2)) || !is_blank_in_pcx(planes, high_bits));
}

Palette pcx_header_palette(const PcxHeader& header, ByteView planes, Diagnostics& diagnostics) {
  const int count = 1 << (header.bits * header.planes);
  if (count == 2) return {{{0, 0, 0}, {255, 255, 255}}};
  if (names_cga_palette(header, planes)) {
    diagnostics.warn(
        "the header names a CGA palette, whose colours differ between programs; check the result");
    return cga_palette(header.palette);
  }
  Palette palette = pcx_entries(header.palette.first(size_t{3} * count));
  if (header.version == 3 || is_blank_in_pcx(header.palette)) {
    diagnostics.warn("the file has no palette, so it is given the standard EGA colours");
    for (int index = 0; index < count; ++index) palette.colors[index] = ega_color(index);
  }
  return palette;
}

/// `in` stands after the pixels.
Palette pcx_trailing_palette(const ByteReader& in, Diagnostics& diagnostics) {
  const ByteView rest = in.rest();
  if (rest.size() < pcx_palette_bytes) {
    throw in
        .error(fmt::format("the palette is missing or truncated: {} bytes follow the pixels, not 769",
                           rest.size()))
        .hint("copy or save the file again");
  }
  const size_t spare = rest.size() - pcx_palette_bytes;
  const bool at_end = spare > 0 && rest[spare - 1] == pcx_palette_marker;
  const bool after_pixels = spare > 1 && rest[0] == pcx_palette_marker;
  if (at_end && after_pixels)
    diagnostics.warn("there are two palette markers; the one nearer the end is used");
  if (!at_end && !after_pixels)
    diagnostics.warn("the palette's 0x0C marker is missing; the last 768 bytes are used");
  return pcx_entries(rest.subspan(after_pixels && !at_end ? 1 : spare, pcx_palette_bytes));
}

ImageLayout pcx_layout(const PcxHeader& header, ByteView planes, const ByteReader& in,
                       Diagnostics& diagnostics) {
  if (header.bits < 8)
    return {header.size, PixelKind::indexed, 8, pcx_header_palette(header, planes, diagnostics)};
  if (header.planes > 1) return {header.size, header.planes == 3 ? PixelKind::rgb : PixelKind::rgba};
  if (header.says_grey && in.remaining() == 0) {
    diagnostics.warn("the file has no palette, so it is read as grey");
    return {header.size, PixelKind::grey};
  }
  return {header.size, PixelKind::indexed, 8, pcx_trailing_palette(in, diagnostics)};
}

/// A plane is a channel of a truecolour row, or some bits of an indexed one.
Image merge_pcx_planes(ByteView planes, const PcxHeader& header, ImageLayout layout) {
  Image image(std::move(layout));
  const size_t channels = image.layout().channels();
  Bytes samples(image.width());
  for (int y = 0; y < image.height(); ++y) {
    for (int plane = 0; plane < header.planes; ++plane, planes = planes.subspan(header.stride)) {
      unpack_samples(planes, header.bits, samples);
      uint8_t* out = &image.row(y)[channels > 1 ? plane : 0];
      const int shift = channels > 1 ? 0 : plane;
      for (size_t x = 0; x < samples.size(); ++x) out[x * channels] |= samples[x] << shift;
    }
  }
  return image;
}

}  // namespace

bool is_pcx(ByteView file) {
  return file.size() >= 4 && file[0] == 0x0A && file[1] <= 5 && file[2] <= 1 &&
         std::has_single_bit(file[3]) && file[3] <= 8;
}

Image decode_pcx(ByteView file, Diagnostics& diagnostics) {
  if (!is_pcx(file)) throw Error("the file does not start as a PCX does");
  ByteReader in(file);
  const PcxHeader header = read_pcx_header(in.section(128));
  Bytes planes = read_pcx_planes(in, header);
  ImageLayout layout = pcx_layout(header, planes, in, diagnostics);
  if (header.bits == 8 && header.planes == 1 && header.stride == layout.row_bytes())
    return {std::move(layout), std::move(planes)};
  return merge_pcx_planes(planes, header, std::move(layout));
}

}  // namespace scanloom
