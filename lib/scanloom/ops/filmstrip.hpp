#pragma once

#include <memory>
#include <vector>

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// Frames of one size side by side, from the left. They keep their kind of pixels when they all have the same
/// kind and palette, and become RGBA otherwise.
std::unique_ptr<RowSource> filmstrip_rows(std::vector<std::unique_ptr<RowSource>> frames);

}  // namespace scanloom
