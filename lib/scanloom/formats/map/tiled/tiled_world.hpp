#pragma once

// Tiled's .world: JSON that places maps by name, or by two numbers that a pattern finds in their names.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/geometry.hpp"
#include "scanloom/model/map/properties.hpp"

namespace scanloom {

struct TiledWorld {
  struct Entry {
    std::string path;
    /// Only its corner counts for drawing.
    Rect area;
  };
  struct Pattern {
    std::string expression;
    Point multiplier;
    Point offset;
  };

  std::vector<Entry> maps = {};
  std::vector<Pattern> patterns = {};
  Properties properties = {};
  Extras extras = {};

  /// The maps that the patterns find among the names of the files beside the world.
  [[nodiscard]] std::vector<Entry> matches(const std::vector<std::string>& names) const;
};

bool is_tiled_world(const Json& document);
TiledWorld decode_tiled_world(const Json& document);
/// Patterns are not written.
std::string encode_tiled_world(const TiledWorld& world);

}  // namespace scanloom
