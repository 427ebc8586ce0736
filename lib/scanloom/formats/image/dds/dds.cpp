#include "scanloom/formats/image/dds/dds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <variant>

#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/masked_pixels.hpp"
#include "scanloom/formats/image/dds/texture_blocks.hpp"

namespace scanloom {
namespace {

enum DdsPixelFlag : uint32_t {
  dds_has_alpha = 0x1,
  dds_alpha_only = 0x2,
  dds_has_code = 0x4,
  dds_indexed = 0x20,
  dds_rgb = 0x40,
  dds_luminance = 0x20000,
};
constexpr uint32_t dds_cube_or_volume = 0x200 | 0x200000;

struct DdsIndexed {};
/// Red, green, blue and alpha at 16 bits each.
struct DdsWideRgba {};
using DdsEncoding = std::variant<DdsIndexed, DdsWideRgba, PixelMasks, BlockCodec>;

struct DdsHeader {
  Size size;
  DdsEncoding encoding;
  bool premultiplied = false;
  bool several_surfaces = false;
};

DdsEncoding dxgi_encoding(uint32_t format) {
  const auto within = [&](uint32_t first, uint32_t last) { return format >= first && format <= last; };
  if (within(70, 72)) return BlockCodec::bc1;
  if (within(73, 75)) return BlockCodec::bc2;
  if (within(76, 78)) return BlockCodec::bc3;
  if (within(79, 81)) return format == 81 ? BlockCodec::bc4_signed : BlockCodec::bc4;
  if (within(82, 84)) return format == 84 ? BlockCodec::bc5_signed : BlockCodec::bc5;
  if (within(97, 99)) return BlockCodec::bc7;
  if (format == 11) return DdsWideRgba{};
  if (within(23, 24)) return PixelMasks{4, {0x3FF, 0xFFC00, 0x3FF00000}, 0xC0000000};
  if (within(27, 29)) return PixelMasks{4, {0xFF, 0xFF00, 0xFF0000}, 0xFF000000};
  if (format == 35) return PixelMasks{4, {0xFFFF, 0xFFFF0000, 0}, 0, false, 16};
  if (within(48, 49)) return PixelMasks{2, {0xFF, 0xFF00, 0}};
  if (format == 53 || within(55, 57)) return PixelMasks{2, {0xFFFF}, 0, true, 16};
  if (within(60, 61)) return PixelMasks{1, {0xFF}, 0, true};
  if (format == 65) return PixelMasks{1, {0}, 0xFF, true};
  if (format == 85) return PixelMasks{2, {0xF800, 0x7E0, 0x1F}};
  if (format == 86) return PixelMasks{2, masks_555, 0x8000};
  if (format == 87 || within(90, 91)) return PixelMasks{.alpha = 0xFF000000};
  if (format == 88 || within(92, 93)) return PixelMasks{};
  if (format == 115) return PixelMasks{2, {0xF00, 0xF0, 0xF}, 0xF000};
  throw unsupported(within(94, 96) ? "BC6H compression" : fmt::format("DXGI format {}", format));
}

DdsEncoding dds_encoding_of(ByteView letters) {
  // In place of letters there may be the number of a Direct3D format.
  const uint32_t number = ByteReader(letters).u32();
  if (number == 36) return DdsWideRgba{};
  if (number == 81) return PixelMasks{2, {0xFFFF}, 0, true, 16};
  const std::string_view code = as_text(letters);
  if (code == "DXT1") return BlockCodec::bc1;
  if (code == "DXT2" || code == "DXT3") return BlockCodec::bc2;
  if (code == "DXT4" || code == "DXT5") return BlockCodec::bc3;
  if (code == "ATI1" || code == "BC4U") return BlockCodec::bc4;
  if (code == "ATI2" || code == "BC5U") return BlockCodec::bc5;
  if (code == "BC4S") return BlockCodec::bc4_signed;
  if (code == "BC5S") return BlockCodec::bc5_signed;
  const bool printable = std::ranges::all_of(code, [](char c) { return c >= ' ' && c <= '~'; });
  throw unsupported(printable ? fmt::format("the DDS format {}", code)
                              : fmt::format("Direct3D format {}", number));
}

DdsEncoding read_dds_masks(ByteReader& in, uint32_t flags) {
  const uint32_t bits = in.u32();
  if ((flags & dds_indexed) != 0 && bits == 8) return DdsIndexed{};
  if ((flags & (dds_rgb | dds_luminance | dds_alpha_only)) == 0 || bits == 0 || bits > 32 || bits % 8 != 0) {
    throw unsupported(fmt::format("a DDS of {} bits a pixel with the format flags {:#x}", bits, flags));
  }
  PixelMasks masks{static_cast<int>(bits / 8), {in.u32(), in.u32(), in.u32()}, in.u32()};
  // Exporters also mark grey as RGB, with one mask or three equal ones.
  const auto [red, green, blue] = masks.color;
  masks.grey = (flags & dds_rgb) == 0 || (green == blue && (green == 0 || green == red));
  if ((flags & (dds_has_alpha | dds_alpha_only)) == 0) masks.alpha = 0;
  // Pillow gives grey pictures the masks of a 32-bit pixel.
  if ((flags & dds_luminance) != 0 && bits == 8 && masks.alpha == 0) masks = {1, {0xFF}, 0, true};
  if ((flags & dds_luminance) != 0 && bits == 16 && masks.alpha > 0xFFFF) masks = {2, {0xFF}, 0xFF00, true};
  if (std::popcount(masks.color[0]) >= 16) masks.depth = 16;
  return masks;
}

void read_dx10_header(ByteReader& in, DdsHeader& header) {
  header.encoding = dxgi_encoding(in.u32());
  in.skip(8);
  header.several_surfaces |= in.u32() > 1;
  header.premultiplied = in.u32() % 8 == 2;
}

DdsHeader read_dds_header(ByteReader& in) {
  DdsHeader header;
  in.seek(12);
  const uint32_t height = in.u32();
  const uint32_t width = in.u32();
  limits::check_image_size(width, height);
  header.size = {static_cast<int>(width), static_cast<int>(height)};
  in.seek(80);
  const uint32_t flags = in.u32();
  const ByteView code = in.take(4);
  if ((flags & dds_has_code) == 0) header.encoding = read_dds_masks(in, flags);
  in.seek(112);
  header.several_surfaces = (in.u32() & dds_cube_or_volume) != 0;
  in.seek(128);
  if ((flags & dds_has_code) == 0) return header;
  if (as_text(code) == "DX10") {
    read_dx10_header(in, header);
  } else {
    header.encoding = dds_encoding_of(code);
    header.premultiplied = as_text(code) == "DXT2" || as_text(code) == "DXT4";
  }
  return header;
}

Image read_dds_surface(ByteReader& in, const DdsHeader& header) {
  const Size size = header.size;
  if (const auto* codec = std::get_if<BlockCodec>(&header.encoding))
    return decode_texture_blocks(in, size, *codec);
  if (const auto* masks = std::get_if<PixelMasks>(&header.encoding)) {
    check_promised_size(size, size.area() * masks->bytes, in.remaining());
    return unmask_pixels(in.rest(), static_cast<size_t>(size.w) * masks->bytes, size, *masks);
  }
  if (std::holds_alternative<DdsWideRgba>(header.encoding)) {
    check_promised_size(size, size.area() * 8, in.remaining());
    Image image({size, PixelKind::rgba, 16});
    const std::span<uint8_t> samples = image.bytes();
    for (size_t at = 0; at < samples.size(); ++at) samples[at] = in.rest()[at ^ 1];
    return image;
  }
  Palette palette{std::vector<Rgba>(limits::palette_colors)};
  for (Rgba& color : palette.colors) color = {in.u8(), in.u8(), in.u8(), in.u8()};
  // The fourth byte began as Windows' palette flags, which are 0.
  if (std::ranges::all_of(palette.colors, [](Rgba color) { return color.a == 0; })) {
    for (Rgba& color : palette.colors) color.a = 255;
  }
  const ByteView indices = in.take(size.area());
  return {{size, PixelKind::indexed, 8, std::move(palette)}, {indices.begin(), indices.end()}};
}

}  // namespace

Image decode_dds(ByteView file, Diagnostics& diagnostics) {
  ByteReader in(file);
  const DdsHeader header = read_dds_header(in);
  Image image = read_dds_surface(in, header);
  if (header.premultiplied && image.depth() == 16) throw unsupported("premultiplied alpha at 16 bits");
  if (header.premultiplied) unpremultiply(image);
  if (header.several_surfaces)
    diagnostics.warn("only the first surface of a cube map, volume or array is read");
  return image;
}

}  // namespace scanloom
