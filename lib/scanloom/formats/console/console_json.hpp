#pragma once

// The JSON that `tiles` writes beside its binary files. schemas/tiles.schema.json has the keys.

#include "scanloom/base/json.hpp"
#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

struct ConsoleDocument {
  ConsoleTarget target;
  /// As TileBank::transparent.
  bool transparent = false;
  // Paths, relative to the document. Those that the art has no use for are empty.
  std::string tiles_file = {};
  std::string palettes_file = {};
  std::string map_file = {};
  std::string attributes_file = {};
  std::string sprites_file = {};
  /// What the bank held when the document was written.
  std::optional<int> tiles = {};
  std::optional<int> palettes = {};
  /// Of a background.
  Size cells = {};
  /// Of a sprite. The decoder leaves the pieces for the binary file to give.
  std::vector<Metasprite> frames = {};
  std::vector<Tag> tags = {};
};

bool is_console_document(const Json& document);
/// `offsets` are those of the frames in their file.
Json encode_console_document(const ConsoleDocument& document, const TileBank& bank,
                             const std::vector<int>& offsets);
ConsoleDocument decode_console_document(const Json& document);

}  // namespace scanloom
