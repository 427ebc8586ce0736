#include "scanloom/load/compared_files.hpp"

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/load/palettes.hpp"

namespace scanloom {
namespace {

ComparedFrame frame_in_memory(Image image, int duration = 0) {
  return {rows_of(std::make_shared<const Image>(std::move(image))), duration};
}

/// The pixels after the last entry are transparent.
Image entries_as_pixels(Palette palette) {
  const int entries = palette.size();
  const int rows = (entries + palette_picture_columns - 1) / palette_picture_columns;
  if (entries % palette_picture_columns != 0) palette.colors.push_back(clear_color);
  Image image({{palette_picture_columns, rows}, PixelKind::indexed, 8, std::move(palette)});
  int position = 0;
  for (uint8_t& index : image.bytes()) index = static_cast<uint8_t>(std::min(position++, entries));
  return image;
}

}  // namespace

RowSource& ComparedFile::rows(int frame) const {
  static const std::unique_ptr<RowSource> nothing = rows_of(std::make_shared<const Image>());
  return frame < std::ssize(frames) ? *frames[frame].rows : *nothing;
}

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
  if (image_format_of(file, file_extension(path)) == ImageFormat::png) {
    Diagnostics warnings;
    opened.frames.push_back({open_png_rows(path, std::move(file), warnings)});
    loader.diagnostics.add_for_file(path, warnings);
    return opened;
  }
  for (Frame& frame : load_sprite(loader, path, options).frames)
    opened.frames.push_back(frame_in_memory(std::move(frame.image), frame.duration));
  return opened;
}

ComparedFile open_as_palette(Loader& loader, const std::string& path, int pal_bits) {
  const Palette palette = load_palette(loader, path, pal_bits);
  ComparedFile opened{{}, palette.size()};
  opened.frames.push_back(frame_in_memory(entries_as_pixels(palette)));
  return opened;
}

}  // namespace scanloom
