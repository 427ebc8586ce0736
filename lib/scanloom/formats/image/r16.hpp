#pragma once

// Raw heights, as terrain editors exchange them: a square of little-endian 16-bit samples, with no header.

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Whether the file has the size of such a square.
bool is_r16(ByteView file);

/// 16-bit grey, with the file's first row at the top. Samples that look big-endian are a warning.
Image decode_r16(ByteView file, Diagnostics& diagnostics);

}  // namespace scanloom
