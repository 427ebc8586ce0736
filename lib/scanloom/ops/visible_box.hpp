#pragma once

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// The smallest Rect around the pixels that are not fully transparent; empty when there are none.
Rect visible_box(RowSource& picture, Workers& workers);

}  // namespace scanloom
