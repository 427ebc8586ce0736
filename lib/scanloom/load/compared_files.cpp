#include "scanloom/load/compared_files.hpp"

#include <algorithm>
#include <array>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/compare/data.hpp"

namespace scanloom {

namespace {

/// Raw pixels and heights may look like text by chance.
bool is_text_file(const DataFile& file) {
  const std::string extension = file_extension(file.path);
  const ImageFormat* const format = output_format_of(extension);
  const bool raw = format != nullptr ? format->name != "c"
                                     : extension == ".bin" || extension == ".r16" || extension == ".raw";
  return !raw && !has_control_bytes(file.bytes);
}

/// Only a name that promises a document makes it an Error to be a damaged one.
Identity identify_data(const DataFile& file) {
  const AssetKind named = kind_by_name(file.path);
  const bool promised =
      named == AssetKind::map || named == AssetKind::map_tileset || file_extension(file.path) == ".json";
  if (!promised && !is_text_file(file)) return {};
  try {
    Identity found = identify(file.bytes, file.path);
    if (found.map != nullptr && found.map->outline == nullptr) found.map = nullptr;
    if (promised && !found.json && found.map == nullptr) found.json = Json::parse(file.bytes);
    if (found.map != nullptr && !found.json) found.map->outline(file.bytes);
    return found;
  } catch (const Error& error) {
    if (promised) throw error.in(file.path);
    return {};
  }
}

/// False when either is not sound as such, and so has to be compared as the JSON or text that it is.
bool compare_as_maps(const std::array<const DataFile*, 2>& files, const std::array<Identity, 2>& found,
                     Findings& findings) {
  if (found[0].kind != found[1].kind || found[0].map == nullptr || found[1].map == nullptr) return false;
  try {
    if (found[0].kind == AssetKind::map) {
      Diagnostics of_drawing;
      compare_maps(decode_map(files[0]->bytes, found[0], of_drawing),
                   decode_map(files[1]->bytes, found[1], of_drawing), findings);
    } else {
      compare_tilesets(found[0].map->decode_tileset(files[0]->bytes),
                       found[1].map->decode_tileset(files[1]->bytes), findings);
    }
  } catch (const Error&) {
    return false;
  }
  if (findings.empty() && found[0].map == found[1].map)
    compare_json(found[0].map->outline(files[0]->bytes), found[1].map->outline(files[1]->bytes), findings);
  return true;
}

/// What a file that has a name of no known kind turns out to be.
Content content_by_bytes(Files& files, const std::string& path) {
  const Bytes bytes = files.read(path);
  const std::string extension = file_extension(path);
  if (palette_format_for_extension(extension))
    return identify_data({path, bytes}).kind == AssetKind::palette ? Content::palettes : Content::data;
  const ImageFormat* const format = image_format_of(bytes, extension);
  return format != nullptr && !format->only_when_named && output_format_of(extension) == nullptr &&
                 extension != ".bin"
             ? Content::pictures
             : Content::data;
}

}  // namespace

Content content_by_name(std::string_view path) {
  const AssetKind kind = kind_by_name(path);
  return kind == AssetKind::image     ? Content::pictures
         : kind == AssetKind::palette ? Content::palettes
                                      : Content::data;
}

Content content_of_pair(Files& files, const std::string& expected, const std::string& actual) {
  const auto content_of = [&](const std::string& path) {
    const Content named = content_by_name(path);
    return named == Content::data && files.is_file(path) ? content_by_bytes(files, path) : named;
  };
  const std::array sides{content_of(expected), content_of(actual)};
  if (sides[0] == sides[1] || !files.is_file(expected)) return sides[1];
  const bool named = content_by_name(expected) != Content::data || content_by_name(actual) != Content::data;
  if (!named) return Content::data;
  return std::ranges::count(sides, Content::palettes) > 0 ? Content::palettes : Content::pictures;
}

void check_data(const DataFile& file) {
  identify_data(file);
}

std::vector<std::string> compare_data(const DataFile& expected, const DataFile& actual) {
  const std::array found{identify_data(expected), identify_data(actual)};
  Findings findings;
  if (expected.bytes == actual.bytes || compare_as_maps({&expected, &actual}, found, findings))
    return findings.lines();
  if (found[0].json && found[1].json) {
    compare_json(*found[0].json, *found[1].json, findings);
  } else if (is_text_file(expected) && is_text_file(actual)) {
    compare_text(without_bom(as_text(expected.bytes)), without_bom(as_text(actual.bytes)), findings);
  } else {
    compare_bytes(expected.bytes, actual.bytes, findings);
  }
  return findings.lines();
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
