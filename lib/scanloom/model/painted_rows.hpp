#pragma once

#include <functional>
#include <memory>

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// Draws into `band`, whose bytes are all 0 and whose top-left is at `corner` of the view. Called from any
/// thread.
using BandPainter = std::function<void(Image& band, Point corner)>;

/// What View::draw returns for a view that can draw any band by itself: a picture of `layout`, whose top-left
/// is at `corner` of the view.
std::unique_ptr<RowSource> painted_rows(ImageLayout layout, Point corner, BandPainter paint);

}  // namespace scanloom
