#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// What the pixels of some frames are like.
struct ColorCensus {
  /// How many colours are not fully transparent, at full depth. With `indices`, each entry counts by itself.
  int64_t colors = 0;
  bool has_clear = false;
  bool has_translucent = false;
  /// Those in use, ascending, when every frame is indexed and has the same palette.
  std::optional<std::vector<int>> indices = {};
};

/// Exact, however many colours there are.
ColorCensus take_color_census(const std::vector<Frame>& frames);

}  // namespace scanloom
