#pragma once

// The things that a blocks view shows besides the map.

#include <vector>

#include "scanloom/render/blocks/block_field.hpp"

namespace scanloom {

struct BlockMark {
  Box3 box;
  Rgba color;
  Point cell;
  bool is_start = false;
};

/// A red post on the start, and a gold cube floating over each of `cubes`. They are `side` wide.
BlockMark start_mark(const BlockField& field, double side);
std::vector<BlockMark> cube_marks(const BlockField& field, const std::vector<Point>& cubes, double side);

/// The `side` at which marks can be made out with the whole map in view.
double overview_mark_side(Size map);

/// Whether a point on a mark's surface belongs to the dark rim that sets it off from any ground.
bool on_mark_rim(const BlockMark& mark, Vector3 point);

}  // namespace scanloom
