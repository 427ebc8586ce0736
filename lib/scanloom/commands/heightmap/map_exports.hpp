#pragma once

#include <optional>
#include <string>

#include "scanloom/load/heightmaps.hpp"

namespace scanloom {

/// Which of a map's optional files to write, and how.
struct MapExports {
  bool png16 = false;
  bool r16 = false;
  bool glb = false;
  bool image = false;
  /// Samples a side of png16 and r16, and the most blocks a side of glb.
  std::optional<int> resample = {};
  /// Of png16 and r16.
  bool flip_rows = false;
  Compression compression = Compression::fast;
};

/// Surveys a map, and writes its heights and exports to `base` plus each one's extension.
MapSurvey save_map_files(Files& files, Workers& workers, const std::string& base, RowSource& picture,
                         const MapExports& exports, double height_scale);

}  // namespace scanloom
