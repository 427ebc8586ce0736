#pragma once

// JPEG (ITU-T T.81): segments of 0xFF, a marker and a big-endian length, from SOI (D8) to EOI (D9).
//   C0 to C2  the frame: precision, height, width, and each component's id and sampling
//   C4, DD    Huffman tables; the restart interval
//   DA        a scan: its components and their tables, then coded data up to the next marker
//   E1        "Exif", then a TIFF file whose tag 0x112 is the orientation
// stb_image makes the pixels, but it fills in what is missing and trusts what it reads, so we check first.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Grey or RGB, turned as its EXIF orientation says unless `as_stored`.
Image decode_jpeg(ByteView file, Diagnostics& diagnostics, bool as_stored = false);
/// Alpha is left out. `quality` is from 1 to 100.
Bytes encode_jpeg(const Image& image, int quality);

}  // namespace scanloom
