#pragma once

#include <span>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The key that holds at a frame. Its bounds are empty where the slice is hidden.
SliceKey slice_key_at(const Slice& slice, int frame);

/// Puts a file's keys in order. Of two for one frame, the later stays.
void order_slice_keys(Slice& slice);

/// The slices as they are on `count` frames from `first`, which becomes frame 0. Those that are hidden on all
/// of them are left out.
std::vector<Slice> slices_within(std::span<const Slice> slices, int first, int count);

/// Adds the slices of `count` frames that start at `first` among a longer run's, hidden after the last of
/// them. A slice whose name is there already goes on with the new keys.
void append_slices(std::span<const Slice> slices, int first, int count, std::vector<Slice>& all);

/// Gives each frame that has no anchor the pivot of the first slice that has one.
void anchor_on_slice_pivot(Sprite& sprite);

}  // namespace scanloom
