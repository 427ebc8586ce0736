#pragma once

// Writes the maps of one input as Tiled maps or as arrays.

#include "scanloom/jobs/job.hpp"
#include "scanloom/load/worlds.hpp"

namespace scanloom {

struct MapOutputOptions {
  enum class Format : uint8_t { tmx, tmj, ldtk, csv, bin, c };

  Format format = Format::tmx;
  MapWriteOptions writing;
  int cell_bits = 32;
  bool embed_tilesets = false;
  Compression compression = Compression::fast;

  /// The paths that the run's own inputs are written to, without an extension, by those inputs' paths from
  /// the first. A world refers to these in place of copies.
  std::map<std::string, std::string> converted = {};
  std::string first_input = {};

  [[nodiscard]] bool is_tiled() const { return format == Format::tmx || format == Format::tmj; }
};

/// `base` and `extension` make the path of a map by itself. Several go in the folder `base`, with the world
/// `base.world` when they are Tiled's.
void save_world(Context& context, const std::string& input, World world, const std::string& base,
                const std::string& extension, const MapOutputOptions& options);

}  // namespace scanloom
