#pragma once

// What kind of file this is. Every command asks here.

#include <optional>
#include <string>

#include "scanloom/formats/image/image_formats.hpp"
#include "scanloom/formats/map/map_formats.hpp"
#include "scanloom/formats/palette/palette_file.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// A `tileset` is our own JSON, and a `map_tileset` a map editor's. `console_art` is the JSON that `tiles`
/// writes.
enum class AssetKind : uint8_t {
  unknown,
  image,
  palette,
  atlas,
  tileset,
  map_tileset,
  map,
  scene,
  level,
  terrain_set,
  heightmap,
  project,
  console_art
};

struct Identity {
  AssetKind kind = AssetKind::unknown;
  /// The format, for the kinds that have several. A file that is an image by its name alone has none.
  const ImageFormat* image = nullptr;
  const MapFormat* map = nullptr;
  PaletteFormat palette = PaletteFormat::vga;
  /// The content, when it is JSON.
  std::optional<Json> json = {};

  /// Whether load_frames reads it.
  [[nodiscard]] bool has_frames() const;
  /// As `info` gives it: "png", "gpl", "tmx", "atlas".
  [[nodiscard]] std::string_view format_name() const;
  /// Says what the file is in place of `wanted`, such as "an image", and what takes it.
  [[nodiscard]] Error is_not(std::string_view wanted) const;
};

/// Goes by the content, and by the name where that cannot tell. A file that sets out to be JSON and is not is
/// an Error.
Identity identify(ByteView bytes, const std::string& path);

/// One of our own JSON files. A file of another known kind is an Error that says what it is.
Json parse_document(ByteView bytes, const std::string& path, AssetKind kind);
Json load_document(Loader& loader, const std::string& path, AssetKind kind);

/// What a name alone says. `.json` and `.txt` say nothing.
AssetKind kind_by_name(std::string_view path);
/// Picks the files of these kinds from a folder. `.json` counts for those that are kept as such.
ExtensionFilter extensions_of(std::vector<AssetKind> kinds);

}  // namespace scanloom
