#pragma once

// GIF89a: a signature, the screen's size and palette, then blocks: a graphic control (delay, disposal and
// transparent index) before each image (rectangle, palette of its own, LZW codes). giflib handles the blocks.
// The extension NETSCAPE2.0 says how often to play again, with 0 for ever. Without it, the file plays once.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// Every frame as it is shown, on the whole screen. They are indexed when the file's palettes allow it.
/// With `frame`, only that one, and the file is read no further.
Sprite decode_gif(ByteView file, Diagnostics& diagnostics, std::optional<int> frame = {});

/// Writes indexed frames, which may differ in size and palette. Entries with alpha under 128 are transparent.
/// Durations are rounded to 10 ms without drifting, and 0 becomes 100 ms.
Bytes encode_gif(const Sprite& sprite);

}  // namespace scanloom
