#pragma once

// The RAW terrain of Unity and Unreal: little-endian 16-bit heights by rows, with no header.

#include "scanloom/base/byte_io.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// `heights` is 16-bit grey.
void write_r16(RowSource& heights, const ByteSink& out);

}  // namespace scanloom
