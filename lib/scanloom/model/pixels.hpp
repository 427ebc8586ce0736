#pragma once

// The plain things that every layer does with an Image.

#include <variant>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// All but `alpha` work on RGB, ignore opacity and leave opaque pixels. `copy` writes clear pixels too.
enum class Blend : uint8_t { alpha, copy, bit_and, bit_or, bit_xor };

/// The pixels that are to be transparent, by palette index or by colour.
using ColorKey = std::variant<int, Rgba>;

/// Fills `out` from the first pixels of `pixels`. 16-bit samples give their high bytes.
void pixels_to_rgba(const ImageLayout& layout, ByteView pixels, std::span<Rgba> out);
/// The picture as 8-bit RGBA.
Image to_rgba(const Image& image);
/// An 8-bit RGBA picture of one colour.
Image filled_image(Size size, Rgba color);

/// The part inside `area`, which lies within the picture, in the same kind of pixels.
Image crop(const Image& image, Rect area);
/// Copies pixels of the same kind and depth to `corner`, as far as they fall inside `target`.
void paste(const Image& source, Image& target, Point corner);

/// Whether any pixel is less than opaque.
bool has_transparency(const Image& image);

/// "indexed", "grey", "grey-alpha", "rgb" or "rgba".
std::string_view kind_name(PixelKind kind);

}  // namespace scanloom
