#pragma once

// Photoshop, big-endian.
//   0   "8BPS", 1, 6 spare bytes, channels (16 bits), height and width (32 bits), bits a sample, colour mode
//   26  three sections, each after its length: the palette as 256 reds, greens and blues; resources; layers,
//       whose count is negative when the merged picture has transparency
// Then the merged picture: 0 and each channel's plane, or 1, the length of every row, and PackBits runs.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// The merged picture of a grey, indexed or RGB file. The first channel after its colours is alpha
/// only when the file says so; else it is a saved selection, and is left out.
Image decode_psd(ByteView file, Diagnostics& diagnostics);

}  // namespace scanloom
