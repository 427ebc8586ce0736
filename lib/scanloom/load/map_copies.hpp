#pragma once

// What a loaded map needs before it is saved elsewhere.

#include <map>

#include "scanloom/base/text.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Makes the map, whose paths are those of the file `from`, hold its tilesets itself.
void embed_tilesets(Files& files, TileMap& map, const std::string& from);

/// Saves the pictures that have no file. Maps that have the same picture share one.
class PictureSaver {
 public:
  /// A picture's path is `start`, its owner's name and `.png`.
  PictureSaver(Loader& loader, std::string start, Compression compression)
      : loader_(loader), start_(std::move(start)), compression_(compression) {}

  /// Gives them their paths from `map_path`.
  void save_unsaved(TileMap& map, const std::string& map_path);
  /// Returns the path.
  std::string save(const std::shared_ptr<const Image>& pixels, std::string owner);

 private:
  Loader& loader_;
  std::string start_;
  Compression compression_;
  /// With their paths, by their owners' names.
  std::map<std::string, std::vector<std::pair<std::shared_ptr<const Image>, std::string>>> saved_;
  UniqueNames names_{UniqueNames::Of::files};
};

}  // namespace scanloom
