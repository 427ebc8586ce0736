#pragma once

// PNG's row filters, which store each byte less a guess from the bytes to its left, above and above-left.
// `step` is the bytes of a pixel: 1, 2, 3, 4, 6 or 8. All rows are as long as `above`, and none overlap.

#include "scanloom/base/bytes.hpp"

namespace scanloom {

enum class PngFilter : uint8_t { none, sub, up, average, paeth };

void filter_row(PngFilter filter, ByteView row, ByteView above, size_t step, std::span<uint8_t> filtered);

/// Fills `rows` from as many in `stored`, each after its filter's number. An unknown filter is an Error.
void unfilter_rows(ByteView stored, ByteView above, size_t step, std::span<uint8_t> rows);

}  // namespace scanloom
