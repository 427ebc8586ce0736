// VGA   Up to 256 x (R, G, B), at 6 or 8 bits.
// ACT   256 x (R, G, B) at 8 bits, then optionally a big-endian u16 count and u16 transparent index
//       (0xFFFF for none).
// RIFF  "RIFF", u32 size, "PAL ", then chunks of name, u32 size and content. The "data" chunk holds
//       u16 0x0300, u16 count and count x (R, G, B, flags). The flags are not alpha.

#include "scanloom/formats/palette/palette_binary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/color_depth.hpp"

namespace scanloom {
namespace {

constexpr int act_no_index = 0xFFFF;
constexpr int riff_palette_version = 0x0300;

Palette read_palette_entries(ByteReader& reader, int count, size_t entry_bytes) {
  Palette palette;
  for (int index = 0; index < count; ++index) {
    const ByteView entry = reader.take(entry_bytes);
    palette.colors.push_back({entry[0], entry[1], entry[2]});
  }
  return palette;
}

Bytes padded_rgb_triples(const Palette& palette) {
  Bytes bytes(raw_palette_bytes);
  auto out = bytes.begin();
  for (const Rgba color : palette.colors) {
    for (const uint8_t value : {color.r, color.g, color.b}) *out++ = value;
  }
  return bytes;
}

void check_palette_entry_count(const ByteReader& reader, int count) {
  if (count < 1 || count > limits::palette_colors) {
    throw reader.error(fmt::format("the colour count is {}, not 1 to {}", count, limits::palette_colors));
  }
}

ByteReader riff_data_chunk(ByteReader reader) {
  while (true) {
    const std::string_view name = as_text(reader.take(4));
    const uint32_t size = reader.u32();
    // Writers disagree on whether the size counts the chunk's own header, so the colour count decides.
    if (name == "data") return reader;
    reader.skip(size_t{size} + size % 2);
  }
}

}  // namespace

bool has_raw_palette_size(ByteView bytes) {
  return !bytes.empty() && bytes.size() <= raw_palette_bytes && bytes.size() % 3 == 0;
}

bool is_plain_text(ByteView bytes) {
  return !has_control_bytes(bytes) && (!has_raw_palette_size(bytes) || is_utf8(as_text(bytes)));
}

Palette decode_vga_palette(ByteView bytes, int pal_bits) {
  if (!has_raw_palette_size(bytes)) {
    throw Error(fmt::format("a raw palette has 3 bytes for each of up to 256 colours, and this file has {}",
                            bytes.size()))
        .hint("check that it is whole, or save it as a JASC, RIFF or GIMP palette");
  }
  if (bytes.size() < raw_palette_bytes && is_plain_text(bytes)) {
    throw Error("this is text, but in no palette format")
        .hint("save it as a JASC, GIMP, HEX or Paint.NET palette");
  }
  const bool six_bits = pal_bits == 6 && std::ranges::max(bytes) < 64;
  Bytes values(bytes.begin(), bytes.end());
  if (six_bits) std::ranges::transform(values, values.begin(), widen_from_6_bits);
  ByteReader reader(values);
  return {read_palette_entries(reader, static_cast<int>(bytes.size() / 3), 3).colors, six_bits ? 6 : 8};
}

Bytes encode_vga_palette(const Palette& palette, int pal_bits) {
  Bytes bytes = padded_rgb_triples(palette);
  if (pal_bits == 6) std::ranges::transform(bytes, bytes.begin(), narrow_to_6_bits);
  return bytes;
}

Palette decode_act_palette(ByteView bytes) {
  if (bytes.size() != raw_palette_bytes && bytes.size() != counted_act_bytes) {
    throw Error(fmt::format("an ACT palette has 768 or 772 bytes, and this file has {}", bytes.size()))
        .hint("check that it is whole");
  }
  ByteReader reader(bytes);
  Palette palette = read_palette_entries(reader, limits::palette_colors, 3);
  if (reader.remaining() == 0) return palette;
  const int count = reader.u16_big();
  check_palette_entry_count(reader, count);
  palette.colors.resize(count);
  const int transparent = reader.u16_big();
  if (transparent < count) palette.colors[transparent].a = 0;
  return palette;
}

Bytes encode_act_palette(const Palette& palette) {
  ByteWriter writer;
  writer.append(padded_rgb_triples(palette));
  if (palette.size() < limits::palette_colors || palette.transparent_index()) {
    writer.u16_big(palette.size());
    writer.u16_big(palette.transparent_index().value_or(act_no_index));
  }
  return writer.finish();
}

bool is_riff_palette(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  return text.starts_with("RIFF") && (text.size() < 12 || text.substr(8, 4) == "PAL ");
}

Palette decode_riff_palette(ByteView bytes) {
  ByteReader file(bytes);
  file.skip(12);
  ByteReader data = riff_data_chunk(file);
  data.skip(2);
  const int count = data.u16();
  check_palette_entry_count(data, count);
  return read_palette_entries(data, count, 4);
}

Bytes encode_riff_palette(const Palette& palette) {
  const int data_bytes = 4 + 4 * palette.size();
  ByteWriter writer;
  writer.append("RIFF");
  writer.u32(12 + data_bytes);
  writer.append("PAL data");
  writer.u32(data_bytes);
  writer.u16(riff_palette_version);
  writer.u16(palette.size());
  for (const Rgba color : palette.colors) writer.u32_big(color.with_alpha(0).packed());
  return writer.finish();
}

}  // namespace scanloom
