#pragma once

// Opens images, animations, sprites and palettes alike as frames of rows, ready to be compared.

#include "scanloom/load/images.hpp"
#include "scanloom/ops/compare/judge.hpp"

namespace scanloom {

/// Whether a file with this extension is compared when it is found in a folder: an image, or a palette whose
/// extension means nothing else, so not `.txt` or `.json`.
bool is_compared_extension(std::string_view extension);
/// Whether a file of this name is a palette rather than a picture.
bool names_a_palette(std::string_view path);

/// Opens `file`, the content of `path`. A PNG's chunks are checked now, and its pixels as they are read.
ComparedFile open_as_pictures(Loader& loader, const std::string& path, Bytes file,
                              const ImageReadOptions& options);
/// Opens a palette file, or the palette of an image.
ComparedFile open_as_palette(Loader& loader, const std::string& path, int pal_bits);

}  // namespace scanloom
