#pragma once

// Aseprite (docs/ase-file-specs.md in its repository), little-endian.
//   0    the file's size, 0xA5E0, frames, width, height, bits a pixel, flags
//   28   the transparent index
//   128  frames: size, 0xF1FA, the number of chunks, duration, then chunks, each a size, a type and data
// Layers are listed bottom first, each group before its children. A cel is one layer's part of one frame.

#include <map>
#include <optional>
#include <string>

#include "scanloom/formats/image/aseprite/aseprite_blend.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

struct AseLayer {
  std::string name;
  /// The group that it is in, by position among the layers.
  std::optional<size_t> parent = {};
  bool group = false;
  /// Its own eye. It is still hidden when its group is.
  bool visible = false;
  /// A picture to trace over, which is never exported.
  bool reference = false;
  bool background = false;
  AseBlend blend = AseBlend::normal;
  int opacity = 255;
  uint32_t tileset = 0;
};

/// The bits of a tilemap's cell.
struct AseTileMasks {
  uint32_t id = 0;
  uint32_t flip_x = 0;
  uint32_t flip_y = 0;
  uint32_t flip_diagonal = 0;
};

struct AseCel {
  Point corner;
  int opacity = 255;
  /// How many layers higher than its own it is drawn.
  int z_index = 0;
  /// In pixels, or in cells for a tilemap.
  Size size = {};
  /// Points into the file.
  ByteView data = {};
  bool compressed = false;
  std::optional<AseTileMasks> tiles = {};
};

struct AseTileset {
  Size tile;
  uint32_t count = 0;
  /// The tiles in a column, compressed. It is empty when they are in another file.
  ByteView data = {};
};

struct AseFrame {
  int duration = 0;
  /// By layer.
  std::map<size_t, AseCel> cels = {};
  Palette palette = {};
};

struct AseDocument {
  Size size;
  /// Indexed, grey_alpha or rgba.
  PixelKind kind = PixelKind::rgba;
  int transparent_index = 0;
  /// Each group is flattened by itself and then blended. Otherwise groups only sort layers.
  bool composes_groups = false;
  /// The file names no version. But since 1.3.5 Aseprite stores the palette in one kind of chunk, and not in
  /// two.
  bool saved_recently = false;
  std::vector<AseLayer> layers;
  std::map<uint32_t, AseTileset> tilesets;
  std::vector<AseFrame> frames;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
};

/// The chunks' meaning, with linked cels resolved. No pixels are decoded yet.
AseDocument read_aseprite_document(ByteView file);

}  // namespace scanloom
