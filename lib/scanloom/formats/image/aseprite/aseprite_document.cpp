#include "scanloom/formats/image/aseprite/aseprite_document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/model/sheet/slices.hpp"
#include "scanloom/model/sheet/tag_order.hpp"

namespace scanloom {
namespace {

enum class AseChunk : uint16_t {
  old_palette = 0x0004,
  old_vga_palette = 0x0011,
  layer = 0x2004,
  cel = 0x2005,
  tags = 0x2018,
  palette = 0x2019,
  slice = 0x2022,
  tileset = 0x2023,
};
enum class AseCelType : uint16_t { raw, linked, compressed, tilemap };

/// The document so far, and what only its reading needs.
struct AseReading {
  AseDocument document;
  size_t frame_count = 0;
  bool layers_have_opacity = false;
  bool has_new_palette = false;
  bool has_old_palette = false;
  /// The groups around the next layer, outermost first.
  std::vector<size_t> open_groups;
  int64_t tagged_frames = 0;
};

std::string read_ase_text(ByteReader& in) {
  return std::string(as_text(in.take(in.u16())));
}

void read_ase_layer(ByteReader& in, AseReading& reading) {
  constexpr int visible = 1;
  constexpr int background = 8;
  constexpr int reference = 64;
  const int flags = in.u16();
  const int type = in.u16();
  const size_t level = in.u16();
  if (type > 2) throw unsupported(fmt::format("layer type {}", type));
  if (level > reading.open_groups.size()) throw in.error("a layer is inside a group that does not exist");
  limits::check(std::ssize(reading.open_groups), limits::nesting, "levels of groups");
  reading.open_groups.resize(level);
  in.skip(4);
  const int blend_mode = in.u16();
  const int opacity = in.take(4)[0];
  AseLayer layer{.name = read_ase_text(in),
                 .group = type == 1,
                 .visible = (flags & visible) != 0,
                 .reference = (flags & reference) != 0,
                 .background = (flags & background) != 0};
  if (level > 0) layer.parent = reading.open_groups.back();
  if (layer.group ? reading.document.composes_groups : !layer.background) {
    layer.blend = static_cast<AseBlend>(blend_mode);
    if (reading.layers_have_opacity) layer.opacity = opacity;
  }
  if (type == 2) layer.tileset = in.u32();
  if (layer.group) reading.open_groups.push_back(reading.document.layers.size());
  limits::check(std::ssize(reading.document.layers) + 1, limits::frames, "layers");
  reading.document.layers.push_back(std::move(layer));
}

void read_ase_cel_content(ByteReader& in, AseCelType type, AseCel& cel) {
  cel.size = {in.u16(), in.u16()};
  if (type == AseCelType::tilemap) {
    if (const int bits = in.u16(); bits != 32)
      throw unsupported(fmt::format("a tilemap of {} bits a cell", bits));
    cel.tiles = {in.u32(), in.u32(), in.u32(), in.u32()};
    in.skip(10);
  }
  cel.compressed = type != AseCelType::raw;
  cel.data = in.rest();
}

void read_ase_cel(ByteReader& in, AseDocument& document) {
  const size_t layer = in.u16();
  if (layer >= document.layers.size())
    throw in.error(fmt::format("a cel is on layer {}, which does not exist", layer));
  AseCel cel{{in.i16(), in.i16()}, in.u8()};
  const auto type = static_cast<AseCelType>(in.u16());
  cel.z_index = in.i16();
  in.skip(5);
  if (type > AseCelType::tilemap) throw unsupported(fmt::format("cel type {}", static_cast<int>(type)));
  if (type == AseCelType::linked) {
    const size_t frame = in.u16();
    if (frame >= document.frames.size() || !document.frames[frame].cels.contains(layer)) {
      throw in.error(fmt::format("a cel is linked to frame {}, which has none on its layer", frame));
    }
    const AseCel& source = document.frames[frame].cels[layer];
    cel = {cel.corner, cel.opacity, cel.z_index, source.size, source.data, source.compressed, source.tiles};
  } else {
    read_ase_cel_content(in, type, cel);
  }
  if (cel.size.area() > 0) document.frames.back().cels[layer] = cel;
}

void set_ase_entry(Palette& palette, size_t index, Rgba color) {
  if (index >= limits::palette_colors) return;
  palette.colors.resize(std::max(palette.colors.size(), index + 1));
  palette.colors[index] = color;
}

void read_ase_palette(ByteReader& in, Palette& palette) {
  palette.colors.resize(std::min<size_t>(in.u32(), limits::palette_colors));
  const size_t first = in.u32();
  const size_t last = in.u32();
  in.skip(8);
  for (size_t index = first; index <= last; ++index) {
    const bool named = in.u16() % 2 != 0;
    set_ase_entry(palette, index, {in.u8(), in.u8(), in.u8(), in.u8()});
    if (named) read_ase_text(in);
  }
}

void read_old_ase_palette(ByteReader& in, bool six_bits, Palette& palette) {
  const auto level = [&] {
    const uint8_t value = in.u8();
    return six_bits ? static_cast<uint8_t>(value << 2 | value >> 4) : value;
  };
  size_t index = 0;
  for (int packets = in.u16(); packets > 0; --packets) {
    index += in.u8();
    for (int count = (in.u8() + 255) % 256 + 1; count > 0; --count)
      set_ase_entry(palette, index++, {level(), level(), level()});
  }
}

void read_ase_tags(ByteReader& in, AseReading& reading) {
  const int count = in.u16();
  in.skip(8);
  for (int i = 0; i < count; ++i) {
    const int from = in.u16();
    // Deleting frames can leave a tag past the end.
    const int to = std::min<int>(in.u16(), static_cast<int>(reading.frame_count) - 1);
    const auto direction = static_cast<TagDirection>(in.u8() % 4);
    const int repeat = in.u16();
    in.skip(10);
    Tag tag = tag_of_range(read_ase_text(in), from, to, direction, repeat);
    reading.tagged_frames += std::ssize(tag.frames);
    limits::check(reading.tagged_frames, int64_t{limits::frames} * 256, "frames in all tags");
    if (!tag.frames.empty()) reading.document.tags.push_back(std::move(tag));
  }
}

void read_ase_slice(ByteReader& in, AseReading& reading) {
  const uint32_t keys = in.u32();
  const uint32_t flags = in.u32();
  const bool has_centre = (flags & 1) != 0;
  const bool has_pivot = (flags & 2) != 0;
  in.skip(4);
  Slice slice{read_ase_text(in), {}};
  const auto coordinate = [&] {
    return std::clamp(in.i32(), -limits::coordinate / 2, limits::coordinate / 2);
  };
  const auto rect = [&] { return Rect{coordinate(), coordinate(), coordinate(), coordinate()}; };
  for (uint32_t left = keys; left > 0; --left) {
    const uint32_t frame = in.u32();
    SliceKey key{static_cast<int>(frame), rect()};
    if (has_centre) key.center = rect();
    if (has_pivot) key.pivot = Point{coordinate(), coordinate()};
    if (frame < reading.frame_count) slice.keys.push_back(key);
  }
  order_slice_keys(slice);
  reading.document.slices.push_back(std::move(slice));
  limits::check(std::ssize(reading.document.slices), limits::frames, "slices");
}

void read_ase_tileset(ByteReader& in, AseDocument& document) {
  AseTileset& tileset = document.tilesets[in.u32()];
  const uint32_t flags = in.u32();
  const bool linked = (flags & 1) != 0;
  const bool embedded = (flags & 2) != 0;
  tileset.count = in.u32();
  tileset.tile = {in.u16(), in.u16()};
  in.skip(16);
  read_ase_text(in);
  in.skip(linked ? 8 : 0);
  if (embedded) tileset.data = in.take(in.u32());
}

void read_ase_chunk(ByteReader in, AseReading& reading) {
  const auto type = static_cast<AseChunk>(in.u16());
  Palette& palette = reading.document.frames.back().palette;
  switch (type) {
    case AseChunk::layer:
      return read_ase_layer(in, reading);
    case AseChunk::cel:
      return read_ase_cel(in, reading.document);
    case AseChunk::tags:
      return read_ase_tags(in, reading);
    case AseChunk::slice:
      return read_ase_slice(in, reading);
    case AseChunk::tileset:
      return read_ase_tileset(in, reading.document);
    case AseChunk::palette:
      reading.has_new_palette = true;
      return read_ase_palette(in, palette);
    case AseChunk::old_palette:
    case AseChunk::old_vga_palette:
      reading.has_old_palette = true;
      if (!reading.has_new_palette) read_old_ase_palette(in, type == AseChunk::old_vga_palette, palette);
  }
}

/// Frames and chunks start with a size that counts itself.
ByteReader ase_section(ByteReader& in) {
  return in.section(std::max<size_t>(in.u32(), 4) - 4);
}

void read_ase_frame(ByteReader in, int default_duration, AseReading& reading) {
  if (in.u16() != 0xF1FA)
    throw in.error("a frame does not start where it should").hint("copy or save the file again");
  const uint32_t old_count = in.u16();
  const int duration = in.u16();
  in.skip(2);
  const uint32_t new_count = in.u32();
  std::vector<AseFrame>& frames = reading.document.frames;
  frames.push_back(
      {duration > 0 ? duration : default_duration, {}, frames.empty() ? Palette{} : frames.back().palette});
  for (uint32_t left = new_count > 0 ? new_count : old_count; left > 0; --left)
    read_ase_chunk(ase_section(in), reading);
}

PixelKind ase_pixel_kind(int bits) {
  if (bits != 8 && bits != 16 && bits != 32)
    throw unsupported(fmt::format("an Aseprite file of {} bits a pixel", bits));
  return bits == 8 ? PixelKind::indexed : bits == 16 ? PixelKind::grey_alpha : PixelKind::rgba;
}

}  // namespace

AseDocument read_aseprite_document(ByteView file) {
  ByteReader in(file);
  AseReading reading;
  AseDocument& document = reading.document;
  in.seek(6);
  reading.frame_count = in.u16();
  document.size = {in.u16(), in.u16()};
  if (reading.frame_count == 0) throw in.error("the sprite has no frames");
  limits::check_image_size(document.size.w, document.size.h);
  limits::check(document.size.area() * static_cast<int64_t>(reading.frame_count), limits::image_pixels,
                "pixels in all frames");
  document.kind = ase_pixel_kind(in.u16());
  const uint32_t flags = in.u32();
  reading.layers_have_opacity = (flags & 1) != 0;
  document.composes_groups = (flags & 2) != 0;
  const int default_duration = in.u16();
  in.seek(28);
  document.transparent_index = in.u8();
  in.seek(128);
  while (document.frames.size() < reading.frame_count)
    read_ase_frame(ase_section(in), default_duration, reading);
  document.saved_recently = reading.has_new_palette != reading.has_old_palette;
  return std::move(document);
}

}  // namespace scanloom
