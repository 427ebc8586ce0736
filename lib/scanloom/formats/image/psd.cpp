#include "scanloom/formats/image/psd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/masked_pixels.hpp"

namespace scanloom {
namespace {

PixelKind psd_color_kind(size_t mode, int channels) {
  if (mode == 1 && channels >= 1) return PixelKind::grey;
  if (mode == 2 && channels >= 1) return PixelKind::indexed;
  if (mode == 3 && channels >= 3) return PixelKind::rgb;
  constexpr std::array<std::string_view, 10> names{"bitmap",  "grey",    "indexed",      "RGB",     "CMYK",
                                                   "unknown", "unknown", "multichannel", "duotone", "Lab"};
  throw unsupported(fmt::format("a PSD in {} mode with {} channels",
                                mode < names.size() ? names[mode] : "unknown", channels));
}

Palette read_psd_palette(ByteReader in) {
  const ByteView planes = in.take(768);
  Palette palette;
  for (size_t i = 0; i < 256; ++i) palette.colors.push_back({planes[i], planes[256 + i], planes[512 + i]});
  return palette;
}

/// What a file says of the first channel after its colours.
enum class PsdExtraChannel { unexplained, selection, transparency };

/// A resource is "8BIM", an id, a name after its length byte, and data after its length, both padded to even.
PsdExtraChannel read_psd_resources(ByteReader in, Palette& palette) {
  constexpr int channel_names = 1006;
  constexpr int channel_ids = 1053;
  constexpr int transparent_index = 1047;
  constexpr int version_info = 1057;
  PsdExtraChannel extra = PsdExtraChannel::unexplained;
  while (in.remaining() > 1) {
    in.skip(4 + in.position() % 2);
    const int id = in.u16_big();
    in.skip(in.u8() | 1);
    ByteReader data = in.section(in.u32_big());
    if (id == transparent_index) {
      if (const int index = data.u16_big(); index < palette.size()) palette.colors[index].a = 0;
    } else if (id == version_info && data.take(5)[4] == 0) {
      throw Error("the PSD has no merged picture").hint("save it with Maximize Compatibility");
    } else if (id == channel_ids && data.remaining() >= 4 && data.u32_big() == 0) {
      extra = PsdExtraChannel::transparency;
    } else if (id == channel_names || id == channel_ids) {
      extra = std::max(extra, PsdExtraChannel::selection);
    }
  }
  return extra;
}

/// The layers follow their length, and start with their count. A 16-bit file has them in a later block, Lr16.
/// The blocks Mtrn and Mt16 also mark the merged picture as having transparency.
PsdExtraChannel extra_channel_by_layers(ByteView section) {
  const std::string_view text = as_text(section);
  const size_t wide_layers = text.find("8BIMLr16");
  const ByteView layers = wide_layers == std::string_view::npos ? section : section.subspan(wide_layers + 8);
  const bool has_layers = layers.size() >= 6 && ByteReader(layers).u32() != 0;
  if ((has_layers && layers[4] >= 128) || text.find("8BIMMtrn") != std::string_view::npos ||
      text.find("8BIMMt16") != std::string_view::npos)
    return PsdExtraChannel::transparency;
  return has_layers ? PsdExtraChannel::selection : PsdExtraChannel::unexplained;
}

/// A count byte under 128 is followed by that many bytes and one more; over 128, by a byte for 257 - count.
Bytes expand_packbits(ByteReader in, size_t size) {
  ByteWriter out;
  while (out.size() < size) {
    const size_t code = in.u8();
    if (code < 128) out.append(in.take(code + 1));
    if (code > 128) out.fill(257 - code, in.u8());
  }
  if (out.size() > size) throw in.error("a run passes the end of its row");
  return out.finish();
}

Image read_psd_planes(ByteReader& in, const ImageLayout& layout, int stored_channels) {
  const int compression = in.u16_big();
  if (compression > 1) throw unsupported("a PSD whose merged picture has ZIP compression");
  const bool runs = compression == 1;
  ByteReader lengths = in.section(runs ? size_t{2} * stored_channels * layout.size.h : 0);
  check_promised_size(layout.size, layout.row_bytes() * layout.size.h, in.remaining(), runs ? 64 : 1);
  Image image(layout);
  const size_t sample = layout.depth / 8;
  const size_t length = sample * image.width();
  for (int channel = 0; channel < layout.channels(); ++channel) {
    for (int y = 0; y < image.height(); ++y) {
      const Bytes expanded = runs ? expand_packbits(in.section(lengths.u16_big()), length) : Bytes{};
      const ByteView plane = runs ? ByteView(expanded) : in.take(length);
      uint8_t* out = &image.row(y)[channel * sample];
      for (size_t at = 0; at < length; at += sample)
        std::copy_n(&plane[at], sample, out + at * layout.channels());
    }
  }
  return image;
}

}  // namespace

Image decode_psd(ByteView file, Diagnostics& diagnostics) {
  ByteReader in(file);
  in.skip(4);
  if (in.u16_big() != 1) throw unsupported("Photoshop's large document format (PSB)");
  in.skip(6);
  const int channels = in.u16_big();
  const uint32_t height = in.u32_big();
  const uint32_t width = in.u32_big();
  limits::check_image_size(width, height);
  const int depth = in.u16_big();
  ImageLayout layout{
      {static_cast<int>(width), static_cast<int>(height)}, psd_color_kind(in.u16_big(), channels), depth};
  if (depth != 8 && (depth != 16 || layout.kind == PixelKind::indexed))
    throw unsupported(fmt::format("a PSD of {} bits a channel", depth));
  const ByteReader colors = in.section(in.u32_big());
  if (layout.kind == PixelKind::indexed) layout.palette = read_psd_palette(colors);
  const PsdExtraChannel by_resources = read_psd_resources(in.section(in.u32_big()), layout.palette);
  const PsdExtraChannel extra = std::max(by_resources, extra_channel_by_layers(in.take(in.u32_big())));
  if (channels > layout.channels() && layout.kind != PixelKind::indexed) {
    if (extra == PsdExtraChannel::transparency) {
      if (depth == 16) throw unsupported("a 16-bit PSD with transparency");
      layout.kind = layout.kind == PixelKind::grey ? PixelKind::grey_alpha : PixelKind::rgba;
    } else if (extra == PsdExtraChannel::unexplained) {
      diagnostics.warn(
          "the channel after the colours is a saved selection to Photoshop, so the picture is opaque; if it "
          "was "
          "meant as transparency, export a PNG");
    }
  }
  Image image = read_psd_planes(in, layout, channels);
  unpremultiply(image, 255);
  return image;
}

}  // namespace scanloom
