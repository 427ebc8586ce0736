#pragma once

#include <memory>

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// The picture laid over a colour. An indexed one keeps its indices, and its palette takes the colour.
std::unique_ptr<RowSource> over_backdrop(std::unique_ptr<RowSource> picture, Rgba color);

}  // namespace scanloom
