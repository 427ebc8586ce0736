#pragma once

#include <optional>

#include "scanloom/jobs/options.hpp"

namespace scanloom {

/// `--anchor X,Y|center|bottom`, which gives every frame an anchor in place of its own.
struct AnchorOption {
  enum class Kind { own, pixel, center, bottom };

  Kind kind = Kind::own;
  Point pixel = {};

  void declare(Options& options);
  /// In pixels, for a frame of this size; nothing when it keeps its own. `bottom` is just below the last row.
  [[nodiscard]] std::optional<Point> for_size(Size size) const;
};

}  // namespace scanloom
