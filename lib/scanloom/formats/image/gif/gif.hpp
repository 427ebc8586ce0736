#pragma once

// GIF89a: a signature, the screen's size and palette, then blocks: a graphic control (delay, disposal and
// transparent index) before each image (rectangle, palette of its own, LZW codes). giflib handles the blocks.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// Every frame as it is shown, on the whole screen. They are indexed when the file's palettes allow it.
Sprite decode_gif(ByteView file, Diagnostics& diagnostics);

/// Writes indexed frames, which may differ in size and palette. Entries with alpha under 128 are transparent.
/// Several frames loop for ever; durations are rounded to 10 ms without drifting, and 0 becomes 100 ms.
Bytes encode_gif(const std::vector<Frame>& frames);

}  // namespace scanloom
