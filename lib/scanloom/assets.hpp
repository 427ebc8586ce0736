#pragma once

// Files to values and back, for programs that link the library. A fault is a scanloom::Error.
// Each reader tells formats apart by content, and appends its warnings to `warnings` when that is given.

#include <string>
#include <vector>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// Every frame of an image, an SPR beside its palette, an atlas JSON or a tileset JSON.
Sprite read_sprite(const std::string& path, std::vector<std::string>* warnings = nullptr);
/// The first frame of an image.
Image read_image(const std::string& path, std::vector<std::string>* warnings = nullptr);
/// The palette of a palette file or an indexed image.
Palette read_palette(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// Writes the file whole or not at all. Indexed pictures stay indexed.
void write_png(const std::string& path, const Image& image);

}  // namespace scanloom
