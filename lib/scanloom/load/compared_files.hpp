#pragma once

// Opens files to be compared: images, animations, sprites and palettes alike as frames of rows, and the rest
// as data.

#include "scanloom/load/images.hpp"
#include "scanloom/ops/compare/judge.hpp"

namespace scanloom {

/// How two files are compared.
enum class Content : uint8_t { pictures, palettes, data };

/// By the name alone, so that a `.txt` or `.json` palette is data.
Content content_by_name(std::string_view path);
/// For two files that the user named, of which the first may be absent. Their content decides where their
/// names do not.
Content content_of_pair(Files& files, const std::string& expected, const std::string& actual);

/// One side of a comparison of data.
struct DataFile {
  std::string path;
  Bytes bytes;
};

/// What differs: maps by cell, object and property, JSON by value, text by line and the rest by byte. A map
/// or JSON file that is damaged is an Error that names it.
std::vector<std::string> compare_data(const DataFile& expected, const DataFile& actual);
/// Throws that Error for one file.
void check_data(const DataFile& file);

/// Opens `file`, the content of `path`. A PNG's chunks are checked now, and its pixels as they are read.
ComparedFile open_as_pictures(Loader& loader, const std::string& path, Bytes file,
                              const ImageReadOptions& options);
/// Opens a palette file, or the palette of an image.
ComparedFile open_as_palette(Loader& loader, const std::string& path, int pal_bits);

}  // namespace scanloom
