#pragma once

// Any file that holds maps: a Tiled map, a Tiled world or an LDtk project.

#include "scanloom/load/maps.hpp"
#include "scanloom/render/map/map_view.hpp"

namespace scanloom {

struct WorldOptions {
  /// As MapDrawOptions::level.
  std::string level = {};
  /// LDtk's auto layers are worked out afresh.
  bool run_rules = false;
  /// As in LevelMapper::map_of.
  bool icons = false;
  Templates templates = Templates::applied;
  ImageReadOptions reading = {};
};

struct World {
  /// Loaded, from the bottom. There is at least one.
  std::vector<PlacedMap> maps;
  /// False for a map by itself, and for one level.
  bool several = false;
  /// Of a Tiled world.
  Properties properties = {};
  Extras extras = {};
  /// The names of an LDtk project's layers that have rules.
  std::vector<std::string> ruled_layers = {};
};

/// `found` is what `bytes`, the content of `path`, are.
World load_world(Loader& loader, const std::string& path, ByteView bytes, Identity found,
                 const WorldOptions& options);
World load_world(Loader& loader, const std::string& path, const WorldOptions& options);

std::unique_ptr<DrawnMap> open_map_view(Loader& loader, const std::string& path, ByteView bytes,
                                        Identity found, const MapDrawOptions& look,
                                        const ImageReadOptions& reading);

/// The JSON of a file that is a world or a project by its content or by its name alone.
Json take_document(Identity& found, ByteView bytes);

}  // namespace scanloom
