#include "scanloom/load/compared_files.hpp"

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/palettes.hpp"

namespace scanloom {

bool is_compared_extension(std::string_view extension) {
  return is_image_extension(extension) || is_palette_extension(extension);
}

bool names_a_palette(std::string_view path) {
  const std::string extension = file_extension(path);
  return !is_image_extension(extension) && palette_format_for_extension(extension);
}

ComparedFile open_as_pictures(Loader& loader, const std::string& path, Bytes file,
                              const ImageReadOptions& options) {
  ComparedFile opened;
  const std::string_view format = identify(file, path).format_name();
  if (format == "png") {
    Diagnostics warnings;
    opened.frames.push_back({open_png_rows(path, std::move(file), warnings)});
    loader.diagnostics.add_for_file(path, warnings);
    return opened;
  }
  Sprite sprite = load_sprite(loader, path, options);
  if (format == "gif" && sprite.frames.size() > 1) opened.plays = sprite.plays;
  for (Frame& frame : sprite.frames)
    opened.frames.push_back(frame_in_memory(std::move(frame.image), frame.duration));
  return opened;
}

ComparedFile open_as_palette(Loader& loader, const std::string& path, int pal_bits) {
  return palette_to_compare(load_palette(loader, path, pal_bits));
}

}  // namespace scanloom
