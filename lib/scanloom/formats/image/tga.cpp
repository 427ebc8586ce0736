#include "scanloom/formats/image/tga.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/masked_pixels.hpp"
#include "scanloom/formats/image/common/row_order.hpp"
#include "scanloom/formats/sample_rows.hpp"

namespace scanloom {
namespace {

constexpr std::string_view tga_signature{"TRUEVISION-XFILE.\0", 18};
constexpr size_t tga_footer_bytes = 8 + tga_signature.size();

enum class TgaType : uint8_t { mapped = 1, truecolor, grey };
enum class TgaAlpha { unstated, none, straight, premultiplied };

struct TgaHeader {
  TgaType type = TgaType::mapped;
  bool rle = false;
  int map_first = 0;
  int map_size = 0;
  int map_bits = 0;
  Size size;
  int bits = 0;
  RowOrder order;
  TgaAlpha alpha = TgaAlpha::unstated;
};

constexpr int tga_bytes(int bits) {
  return (bits + 7) / 8;
}
constexpr bool is_tga_color(int bits) {
  return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

TgaAlpha tga_extension_alpha(ByteView file, TgaAlpha otherwise) {
  if (!has_tga_signature(file)) return otherwise;
  const size_t extension = ByteReader(file.last(tga_footer_bytes)).u32();
  if (extension == 0 || extension + 494 >= file.size()) return otherwise;
  const uint8_t meaning = file[extension + 494];
  // Writers that keep alpha often leave the field at 0, which is "no alpha".
  if (meaning == 0) return TgaAlpha::unstated;
  return meaning == 4 ? TgaAlpha::premultiplied : meaning == 3 ? TgaAlpha::straight : TgaAlpha::none;
}

TgaHeader read_tga_header(ByteReader& in) {
  const ByteView file = in.rest();
  TgaHeader header;
  const size_t id_length = in.u8();
  const int has_map = in.u8();
  const int type = in.u8();
  header.type = static_cast<TgaType>(type & ~8);
  header.rle = (type & 8) != 0;
  header.map_first = in.u16();
  header.map_size = in.u16() * has_map;
  header.map_bits = in.u8();
  in.skip(4);
  header.size = {in.u16(), in.u16()};
  header.bits = in.u8();
  const int flags = in.u8();
  header.order = {.right_to_left = (flags & 16) != 0, .bottom_up = (flags & 32) == 0};
  header.alpha = tga_extension_alpha(file, (flags & 15) != 0 ? TgaAlpha::straight : TgaAlpha::unstated);

  const bool depth_fits =
      header.type == TgaType::truecolor ? is_tga_color(header.bits) : header.bits == 8 || header.bits == 16;
  if (has_map > 1 || header.type < TgaType::mapped || header.type > TgaType::grey || !depth_fits) {
    throw Error(
        fmt::format("the header is not a TGA's: it gives type {} with {} bits a pixel", type, header.bits));
  }
  if (flags >= 64) throw unsupported("a TGA with interleaved rows");
  in.skip(id_length);
  return header;
}

/// Packets may cross the end of a row.
Bytes read_tga_pixels(ByteReader& in, const TgaHeader& header) {
  const size_t step = tga_bytes(header.bits);
  const size_t size = step * header.size.area();
  check_promised_size(header.size, size, in.remaining(), header.rle ? 128 : 1);
  Bytes pixels(size);
  for (size_t at = 0; at < size;) {
    const int packet = header.rle ? in.u8() : 0;
    const size_t count = header.rle ? std::min(step * (packet % 128 + 1), size - at) : size;
    const ByteView piece = in.take(packet >= 128 ? step : count);
    for (const size_t end = at + count; at < end; at += piece.size()) std::ranges::copy(piece, &pixels[at]);
  }
  return pixels;
}

/// Many writers leave the spare byte of a pixel 0, and many that use it for alpha do not say so.
bool has_tga_alpha(ByteView pixels, size_t step, TgaAlpha alpha) {
  for (size_t at = step - 1; alpha == TgaAlpha::unstated && at < pixels.size(); at += step) {
    if (pixels[at] != 0) return true;
  }
  return alpha > TgaAlpha::none;
}

Image tga_colors(ByteView pixels, Size size, int bits, bool grey, TgaAlpha alpha) {
  PixelMasks masks{tga_bytes(bits)};
  masks.grey = grey;
  if (masks.bytes <= 2) masks.color = grey ? std::array<uint32_t, 3>{0xFF} : masks_555;
  if (masks.bytes == (grey ? 2 : 4) && has_tga_alpha(pixels, masks.bytes, alpha))
    masks.alpha = 0xFFU << (bits - 8);
  Image image = unmask_pixels(pixels, static_cast<size_t>(masks.bytes) * size.w, size, masks);
  if (alpha == TgaAlpha::premultiplied) unpremultiply(image);
  return image;
}

/// With black entries before the first that the file gives.
std::vector<Rgba> tga_map_colors(ByteView map, const TgaHeader& header) {
  if (header.map_size == 0 || !is_tga_color(header.map_bits)) {
    throw Error(fmt::format("the picture needs a colour map, but has {} entries of {} bits", header.map_size,
                            header.map_bits));
  }
  const Image entries = tga_colors(map, {header.map_size, 1}, header.map_bits, false, header.alpha);
  std::vector<Rgba> colors(header.map_first);
  for (int index = 0; index < header.map_size; ++index) colors.push_back(entries.color_at({index, 0}));
  return colors;
}

/// 16-bit indices are more than a palette can hold, so they give their colours.
Image tga_looked_up(ByteView indices, Size size, const std::vector<Rgba>& colors) {
  Image image({size, PixelKind::rgba});
  ByteReader in(indices);
  for (int y = 0; y < size.h; ++y) {
    for (Rgba& pixel : image.rgba_row(y)) {
      const size_t index = in.u16();
      if (index >= colors.size())
        throw Error(fmt::format("index {} is past the end of the colour map", index));
      pixel = colors[index];
    }
  }
  return image;
}

Image stored_tga_image(ByteReader& in, const TgaHeader& header) {
  const ByteView map = in.take(static_cast<size_t>(header.map_size) * tga_bytes(header.map_bits));
  Bytes pixels = read_tga_pixels(in, header);
  if (header.type != TgaType::mapped)
    return tga_colors(pixels, header.size, header.bits, header.type == TgaType::grey, header.alpha);
  std::vector<Rgba> colors = tga_map_colors(map, header);
  if (header.bits == 16) return tga_looked_up(pixels, header.size, colors);
  colors.resize(std::min<size_t>(colors.size(), limits::palette_colors));
  return {{header.size, PixelKind::indexed, 8, {std::move(colors)}}, std::move(pixels)};
}

}  // namespace

bool has_tga_signature(ByteView file) {
  return file.size() >= tga_footer_bytes && as_text(file).ends_with(tga_signature);
}

Image decode_tga(ByteView file) {
  ByteReader in(file);
  const TgaHeader header = read_tga_header(in);
  Image image = upright(stored_tga_image(in, header), header.order);
  check_indices(image);
  return image;
}

Bytes encode_tga(const Image& image) {
  check_side_fits(image.size(), 65535, "TGA");
  constexpr std::array<std::string_view, 5> order_by_kind{"i", "g", "ga", "bgr", "bgra"};
  const std::string_view order = order_by_kind.at(static_cast<size_t>(image.kind()));
  const int entries = image.indexed() ? image.palette().size() : 0;
  const bool map_has_alpha =
      std::ranges::any_of(image.palette().colors, [](Rgba color) { return color.a != 255; });
  const std::string_view map_order = !image.indexed() ? "" : map_has_alpha ? "bgra" : "bgr";
  const TgaType type = image.indexed()    ? TgaType::mapped
                       : order.size() < 3 ? TgaType::grey
                                          : TgaType::truecolor;

  ByteWriter out;
  out.append(Bytes{0, image.indexed(), static_cast<uint8_t>(type), 0, 0});
  out.u16(entries);
  out.u8(8 * map_order.size());
  for (const int value : {0, 0, image.width(), image.height()}) out.u16(value);
  out.u8(8 * order.size());
  out.u8(order.ends_with('a') || map_order.ends_with('a') ? 32 + 8 : 32);
  out.append(palette_samples(image.palette(), entries, map_order));
  for (int y = 0; y < image.height(); ++y) out.append(row_samples(image, y, order));
  out.fill(8);
  out.append(tga_signature);
  return out.finish();
}

}  // namespace scanloom
