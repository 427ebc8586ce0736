#pragma once

// Exif is a TIFF file: "II" or "MM" for the byte order, 42, and the offset of a directory, which is a count
// and 12-byte entries of a tag, a type, a count and a value.

#include "scanloom/formats/image/common/row_order.hpp"

namespace scanloom {

/// The orientation tag; upright when there is none. A directory that runs past the end is an Error.
RowOrder read_exif_orientation(ByteView tiff);

}  // namespace scanloom
