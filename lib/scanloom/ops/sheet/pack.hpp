#pragma once

#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

struct PackRules {
  /// The gap between neighbours. There is none at the sheet's edges.
  int padding = 1;
  /// With `power_of_two`, it is one too.
  int max_side = 4096;
  bool power_of_two = false;
};

struct Packing {
  Size sheet;
  /// For each size, in the order given.
  std::vector<Point> corners;
};

/// Whether pack() can place them all on one sheet.
bool fits_one_sheet(const std::vector<Size>& sizes, const PackRules& rules);

/// Places sizes that fit, unrotated, on the smallest sheet that a search over its width finds.
Packing pack(const std::vector<Size>& sizes, const PackRules& rules);

}  // namespace scanloom
