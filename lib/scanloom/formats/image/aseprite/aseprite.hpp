#pragma once

#include "scanloom/model/sprite.hpp"

namespace scanloom {

bool is_aseprite(ByteView file);

/// Each frame's visible layers, flattened as Aseprite shows them, with its duration and the pivot of the
/// first slice that has one; and the tags. An indexed sprite stays indexed unless something in it is blended.
Sprite decode_aseprite(ByteView file);

}  // namespace scanloom
