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
/// An 8-bit RGBA picture of one colour.
Image filled_image(Size size, Rgba color);

/// Copies pixels of the same kind and depth to `corner`, as far as they fall inside `target`.
void paste(const Image& source, Image& target, Point corner);

/// Throws unless a picture that a game made has pixels, a depth that its kind can have, and an entry for each
/// index.
void check_image(const Image& image);

/// Whether any pixel is less than opaque.
bool has_transparency(const Image& image);

/// An indexed picture with the pixels of all its fully transparent entries moved to the first of them, for
/// whatever knows only one. Any other picture stays as it is.
Image with_one_transparent_index(Image image);

/// "indexed", "grey", "grey-alpha", "rgb" or "rgba".
std::string_view kind_name(PixelKind kind);

}  // namespace scanloom
