#pragma once

// Files to values and back, for programs that link the library. A fault is a scanloom::Error.
// Each reader tells formats apart by content, and appends its warnings to `warnings` when that is given.

#include <string>
#include <vector>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// What reading an SPR needs. Other formats ignore it.
struct ReadSettings {
  /// A palette file. By default the `.pal` of the SPR's own or its series' name beside it.
  std::string palette = {};
  /// The depth of a raw `.pal`: 6 or 8.
  int pal_bits = 6;
};

/// Every frame of an image, an SPR, an atlas or a tileset.
Sprite read_sprite(const std::string& path, std::vector<std::string>* warnings = nullptr);
Sprite read_sprite(const std::string& path, const ReadSettings& settings,
                   std::vector<std::string>* warnings = nullptr);
/// The first frame of an image.
Image read_image(const std::string& path, std::vector<std::string>* warnings = nullptr);
Image read_image(const std::string& path, const ReadSettings& settings,
                 std::vector<std::string>* warnings = nullptr);
/// The palette of a palette file or an indexed image.
Palette read_palette(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// Writes the file whole or not at all. Indexed pictures stay indexed. One that is empty, or has an index
/// past its palette, is an Error.
void write_png(const std::string& path, const Image& image);

/// How a frame buffer holds a pixel, in a little-endian word. The names are those of `convert --to`, SDL and
/// DRM.
enum class PackedFormat { xrgb8888, argb8888, rgb565, rgb555, argb1555 };

/// Copies a frame buffer, widening each channel to 8 bits. `pitch` is as for Image's own constructor, which
/// takes indexed, grey, RGB and RGBA bytes.
Image unpack_pixels(PackedFormat format, Size size, const void* pixels, std::ptrdiff_t pitch);

}  // namespace scanloom
