#pragma once

#include <memory>
#include <vector>

#include "scanloom/model/rows.hpp"

namespace scanloom {

struct Paint {
  Point cell;
  Rgba color;
};

/// The picture with some pixels replaced; of two paints on one, the later wins. It keeps its depth, and also
/// its kind and indices when they can hold the new colours. A paint outside it is an Error.
std::unique_ptr<RowSource> with_paints(std::unique_ptr<RowSource> source, std::vector<Paint> paints);

}  // namespace scanloom
