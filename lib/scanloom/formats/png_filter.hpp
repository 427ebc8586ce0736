#pragma once

// PNG's row filters, which store each byte less a guess from the bytes to its left, above and above-left.
// `step` is the bytes of a pixel: 1, 2, 3, 4, 6 or 8. The rows of one call are equally long and do not
// overlap.

#include "scanloom/base/bytes.hpp"

namespace scanloom {

enum class PngFilter : uint8_t { none, sub, up, average, paeth };

void filter_row(PngFilter filter, ByteView row, ByteView above, size_t step, std::span<uint8_t> filtered);
void unfilter_row(PngFilter filter, ByteView filtered, ByteView above, size_t step, std::span<uint8_t> row);

}  // namespace scanloom
