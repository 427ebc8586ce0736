#pragma once

// The one way in to every image reader. `extension` is always as file_extension gives it.

#include <functional>
#include <optional>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

enum class ImageFormat { png, pcx, bmp, gif, jpeg, dds, aseprite, psd, pnm, tga, spr };

/// By the content, and by the extension for TGA and SPR, which have no signature. Nothing when it is no
/// image.
std::optional<ImageFormat> image_format_of(ByteView file, std::string_view extension);

/// The enumerator's name, such as "jpeg".
std::string_view image_format_name(ImageFormat format);

/// Whether files with this extension are images or sprites that can be read.
bool is_image_extension(std::string_view extension);

/// Gives the palette of an SPR, which holds none. It is not called for other formats.
using SprPalette = std::function<Palette()>;

/// Every frame of any image file; there is at least one.
Sprite decode_sprite(Bytes file, std::string_view extension, Diagnostics& diagnostics, Workers& workers,
                     const SprPalette& spr_palette = {});

}  // namespace scanloom
