#include "scanloom/formats/image/png/png_chunks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/packed_samples.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/rgb_kernels.hpp"

namespace scanloom {
namespace {

/// By PixelKind.
constexpr std::array<uint8_t, 5> png_color_types{3, 0, 4, 2, 6};

struct PngChunk {
  std::string_view type;
  ByteReader data;

  [[nodiscard]] bool critical() const { return type[0] <= 'Z'; }
};

PngChunk next_png_chunk(ByteReader& in) {
  const uint32_t size = in.u32_big();
  const ByteView checked = in.rest();
  const std::string_view type = as_text(in.take(4));
  if (!std::ranges::all_of(type, [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; })) {
    throw in.error("the name of a chunk is damaged").hint("copy or save the file again");
  }
  const PngChunk chunk{type, in.section(size)};
  const uint32_t crc = in.u32_big();
  if ((chunk.critical() || type == "tRNS") && crc != crc32_of(checked.first(size_t{size} + 4))) {
    throw chunk.data.error(fmt::format("the {} chunk is damaged: its CRC is wrong", type))
        .hint("copy or save the file again");
  }
  return chunk;
}

PngHeader read_png_ihdr(PngChunk chunk) {
  ByteReader& in = chunk.data;
  if (chunk.type == "CgBI")
    throw unsupported("Apple's CgBI variant of PNG", "use the file from before Xcode");
  if (chunk.type != "IHDR") throw in.error(fmt::format("the first chunk is {}, not IHDR", chunk.type));
  const uint32_t width = in.u32_big();
  const uint32_t height = in.u32_big();
  limits::check_image_size(width, height, limits::rendered_pixels);
  const uint8_t bits = in.u8();
  const uint8_t type = in.u8();
  const auto kind = std::ranges::find(png_color_types, type) - png_color_types.begin();
  if (kind == std::ssize(png_color_types) || !std::has_single_bit(bits) || bits > (type == 3 ? 8 : 16) ||
      (bits < 8 && type != 0 && type != 3)) {
    throw in.error(fmt::format("PNG has no colour type {} with {} bits", type, bits));
  }
  const uint16_t methods = in.u16();
  const uint8_t interlace = in.u8();
  if (methods != 0 || interlace > 1) throw in.error("the compression, filter or interlace method is unknown");
  const Size size{static_cast<int>(width), static_cast<int>(height)};
  return {{size, static_cast<PixelKind>(kind), std::max<int>(bits, 8)}, bits, interlace == 1};
}

Palette read_png_plte(ByteReader in) {
  if (in.remaining() % 3 != 0 || in.remaining() > size_t{3} * limits::palette_colors) {
    throw in.error(fmt::format("a palette of {} bytes is not up to 256 RGB entries", in.remaining()));
  }
  Palette palette;
  palette.colors.resize(in.remaining() / 3);
  for (Rgba& color : palette.colors) color = {in.u8(), in.u8(), in.u8()};
  return palette;
}

void read_png_trns(ByteReader in, PngHeader& header) {
  ImageLayout& layout = header.layout;
  if (layout.kind == PixelKind::indexed) {
    if (layout.palette.colors.empty()) throw in.error("the tRNS chunk comes before the palette");
    for (Rgba& color : layout.palette.colors) color.a = in.remaining() > 0 ? in.u8() : 255;
  } else if (layout.kind == PixelKind::grey || layout.kind == PixelKind::rgb) {
    const int highest = (1 << std::min(header.bits, 8)) - 1;
    header.color_key.clear();
    for (int channel = 0; channel < layout.channels(); ++channel) {
      const uint8_t high = in.u8();
      if (header.bits == 16) header.color_key.push_back(high);
      header.color_key.push_back((in.u8() & highest) * (255 / highest));
    }
  }
}

void read_png_chunk_into(const PngChunk& chunk, PngHeader& header, Diagnostics& diagnostics) {
  if (chunk.type == "PLTE") {
    if (header.layout.kind == PixelKind::indexed) header.layout.palette = read_png_plte(chunk.data);
  } else if (chunk.type == "tRNS") {
    read_png_trns(chunk.data, header);
  } else if (chunk.type == "grAb" && chunk.data.remaining() == 8) {
    ByteReader in = chunk.data;
    const auto offset = [&] {
      return std::clamp(static_cast<int32_t>(in.u32_big()), -limits::coordinate, limits::coordinate);
    };
    header.anchor = Point{offset(), offset()};
  } else if (chunk.type == "trUC") {
    header.truecolor = header.layout.kind == PixelKind::indexed;
  } else if (chunk.type == "acTL") {
    diagnostics.warn("only the default image of an animated PNG is read; export a GIF or numbered frames");
  } else if (chunk.critical()) {
    throw chunk.data.error(fmt::format("a {} chunk is not expected here", chunk.type));
  }
}

void write_png_palette(ByteWriter& out, const Palette& palette) {
  Bytes colors(size_t{3} * palette.size());
  drop_alpha(palette.colors, colors.data());
  const auto last_clear =
      std::find_if(palette.colors.rbegin(), palette.colors.rend(), [](Rgba color) { return color.a != 255; });
  Bytes alphas(palette.colors.rend() - last_clear);
  for (size_t i = 0; i < alphas.size(); ++i) alphas[i] = palette.colors[i].a;
  write_png_chunk(out, "PLTE", colors);
  if (!alphas.empty()) write_png_chunk(out, "tRNS", alphas);
}

}  // namespace

size_t PngHeader::stored_row_bytes(int width) const {
  return packed_size(static_cast<size_t>(width) * layout.channels(), bits);
}

PngContent read_png_chunks(Bytes file, Diagnostics& diagnostics) {
  ByteReader in(file);
  if (as_text(in.take(png_signature.size())) != png_signature) {
    throw Error("the PNG signature is damaged").hint("was the file copied or committed as text?");
  }
  PngHeader header = read_png_ihdr(next_png_chunk(in));
  size_t joined = 0;
  for (PngChunk chunk = next_png_chunk(in); chunk.type != "IEND"; chunk = next_png_chunk(in)) {
    if (chunk.type == "IDAT") {
      std::memmove(&file[joined], chunk.data.rest().data(), chunk.data.remaining());
      joined += chunk.data.remaining();
    } else {
      read_png_chunk_into(chunk, header, diagnostics);
    }
  }
  if (header.layout.kind == PixelKind::indexed && header.layout.palette.colors.empty()) {
    throw Error("the picture is indexed, but the file has no palette");
  }
  file.resize(joined);
  return {std::move(header), std::move(file)};
}

void write_png_start(ByteWriter& out, const PngHeader& header) {
  const ImageLayout& layout = header.layout;
  ByteWriter fields;
  fields.u32_big(layout.size.w);
  fields.u32_big(layout.size.h);
  fields.u8(header.bits);
  fields.u8(png_color_types.at(static_cast<size_t>(layout.kind)));
  fields.fill(3);
  out.append(png_signature);
  write_png_chunk(out, "IHDR", fields.view());
  if (layout.kind == PixelKind::indexed) write_png_palette(out, layout.palette);
  ByteWriter key;
  for (const uint8_t sample : header.color_key) key.u16_big(sample);
  if (key.size() > 0) write_png_chunk(out, "tRNS", key.view());
  if (header.truecolor) write_png_chunk(out, "trUC", {});
}

void write_png_chunk(ByteWriter& out, std::string_view type, ByteView data) {
  out.u32_big(static_cast<uint32_t>(data.size()));
  out.append(type);
  out.append(data);
  out.u32_big(crc32_of(out.view().last(type.size() + data.size())));
}

}  // namespace scanloom
