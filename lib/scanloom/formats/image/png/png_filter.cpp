#include "scanloom/formats/image/png/png_filter.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "scanloom/base/error.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

/// The guess of a filter, for numbers or lanes of them. Paeth's is whichever neighbour is nearest to
/// left + up - corner: ordering the first two leaves a single value to compare with both.
template <PngFilter filter, typename T>
SCANLOOM_INLINE T filter_guess(T left, T up, T corner) {
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return up;
  if constexpr (filter == PngFilter::average) return (left + up) >> 1;
  const T pivot = corner * 3 - up - left;
  const T low = left < up ? left : up;
  const T high = left < up ? up : left;
  const T unless_high = high > pivot ? corner : low;
  return pivot > low ? unless_high : high;
}

struct FilterRows {
  const uint8_t* __restrict in;
  const uint8_t* __restrict above;
  uint8_t* __restrict out;
  size_t size;
};

template <PngFilter filter>
SCANLOOM_INLINE void apply_filter(FilterRows rows, size_t step) {
  for (size_t i = 0; i < step; ++i)
    rows.out[i] = rows.in[i] - filter_guess<filter, int16_t>(0, rows.above[i], 0);
  for (size_t i = step; i < rows.size; ++i) {
    rows.out[i] =
        rows.in[i] - filter_guess<filter, int16_t>(rows.in[i - step], rows.above[i], rows.above[i - step]);
  }
}

#ifdef SCANLOOM_GNU_EXTENSIONS
/// One pixel, with a lane for each byte. Undoing a filter needs the pixel before, so no more can go at once.
using PixelLanes = int16_t __attribute__((vector_size(16)));
using LaneBytes = uint8_t __attribute__((vector_size(16)));
using LaneWords = uint64_t __attribute__((vector_size(16)));

template <size_t count>
SCANLOOM_INLINE PixelLanes load_lanes(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, count);
  return PixelLanes(__builtin_shufflevector(LaneBytes(LaneWords{word, 0}), LaneBytes{}, 0, 16, 1, 17, 2, 18,
                                            3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

template <size_t count>
SCANLOOM_INLINE void store_lanes(PixelLanes lanes, uint8_t* bytes) {
  const auto low = LaneBytes(lanes);
  const uint64_t word =
      LaneWords(__builtin_shufflevector(low, low, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14))[0];
  std::memcpy(bytes, &word, count);
}

/// The pixels to the left of those to undo: first in the row above, then in each of `height` rows.
template <size_t height>
using LeftLanes = std::array<PixelLanes, height + 1>;

/// Moves `count` bytes, which may run into the next pixel, because 4 and 8 are quicker than 3 and 6.
template <PngFilter filter, size_t count, size_t height>
SCANLOOM_INLINE void undo_column(FilterRows rows, size_t at, LeftLanes<height>& left) {
  PixelLanes up = load_lanes<count>(rows.above + at);
  SCANLOOM_UNROLL
  for (size_t y = 0; y < height; ++y) {
    const PixelLanes residue = load_lanes<count>(rows.in + y * (rows.size + 1) + at);
    // Adding as bytes wraps them, and leaves the high half of each lane 0.
    const auto pixel =
        PixelLanes(LaneBytes(residue) + LaneBytes(filter_guess<filter>(left[y + 1], up, left[y])));
    store_lanes<count>(pixel, rows.out + y * rows.size + at);
    left[y] = up;
    up = pixel;
  }
  left[height] = up;
}

template <PngFilter filter, size_t step, size_t height>
SCANLOOM_INLINE void undo_pixels(FilterRows rows) {
  constexpr size_t quick_count = step % 3 == 0 ? step / 3 * 4 : step;
  LeftLanes<height> left{};
  size_t at = 0;
  for (; at + step < rows.size; at += step) undo_column<filter, quick_count, height>(rows, at, left);
  undo_column<filter, step, height>(rows, at, left);
}

template <PngFilter filter, size_t height = 1>
SCANLOOM_INLINE void undo_filter(FilterRows rows, size_t step) {
  if (step == 1) undo_pixels<filter, 1, height>(rows);
  if (step == 2) undo_pixels<filter, 2, height>(rows);
  if (step == 3) undo_pixels<filter, 3, height>(rows);
  if (step == 4) undo_pixels<filter, 4, height>(rows);
  if (step == 6) undo_pixels<filter, 6, height>(rows);
  if (step == 8) undo_pixels<filter, 8, height>(rows);
}
#else
template <PngFilter filter, size_t height = 1>
void undo_filter(FilterRows rows, size_t step) {
  for (size_t y = 0; y < height; ++y) {
    const uint8_t* const in = rows.in + y * (rows.size + 1);
    uint8_t* const out = rows.out + y * rows.size;
    const uint8_t* const above = y == 0 ? rows.above : out - rows.size;
    for (size_t i = 0; i < step; ++i) out[i] = in[i] + filter_guess<filter, int>(0, above[i], 0);
    for (size_t i = step; i < rows.size; ++i)
      out[i] = in[i] + filter_guess<filter, int>(out[i - step], above[i], above[i - step]);
  }
}
#endif

SCANLOOM_VECTOR_KERNEL void filter_kernel(PngFilter filter, FilterRows rows, size_t step) {
  if (filter == PngFilter::none) std::memcpy(rows.out, rows.in, rows.size);
  if (filter == PngFilter::sub) apply_filter<PngFilter::sub>(rows, step);
  if (filter == PngFilter::up) apply_filter<PngFilter::up>(rows, step);
  if (filter == PngFilter::average) apply_filter<PngFilter::average>(rows, step);
  if (filter == PngFilter::paeth) apply_filter<PngFilter::paeth>(rows, step);
}

SCANLOOM_VECTOR_KERNEL void unfilter_kernel(PngFilter filter, FilterRows rows, size_t step) {
  if (filter == PngFilter::none) std::memcpy(rows.out, rows.in, rows.size);
  if (filter == PngFilter::sub) undo_filter<PngFilter::sub>(rows, step);
  if (filter == PngFilter::average) undo_filter<PngFilter::average>(rows, step);
  if (filter == PngFilter::paeth) undo_filter<PngFilter::paeth>(rows, step);
  if (filter == PngFilter::up) {
    for (size_t i = 0; i < rows.size; ++i) rows.out[i] = rows.in[i] + rows.above[i];
  }
}

/// Each pixel of a row waits for the one before it, which leaves the processor time for a second row.
SCANLOOM_VECTOR_KERNEL void unfilter_paeth_pair_kernel(FilterRows rows, size_t step) {
  undo_filter<PngFilter::paeth, 2>(rows, step);
}

}  // namespace

void filter_row(PngFilter filter, ByteView row, ByteView above, size_t step, std::span<uint8_t> filtered) {
  filter_kernel(filter, {row.data(), above.data(), filtered.data(), row.size()}, step);
}

void unfilter_rows(ByteView stored, ByteView above, size_t step, std::span<uint8_t> rows) {
  const size_t length = above.size();
  while (!rows.empty()) {
    const auto filter = static_cast<PngFilter>(stored[0]);
    if (filter > PngFilter::paeth) throw Error(fmt::format("a row has the unknown filter {}", stored[0]));
    const bool pair = filter == PngFilter::paeth && rows.size() > length && stored[length + 1] == stored[0];
    const FilterRows next{&stored[1], above.data(), rows.data(), length};
    if (pair) {
      unfilter_paeth_pair_kernel(next, step);
    } else {
      unfilter_kernel(filter, next, step);
    }
    const size_t count = pair ? 2 : 1;
    above = rows.subspan((count - 1) * length, length);
    rows = rows.subspan(count * length);
    stored = stored.subspan(count * (length + 1));
  }
}

}  // namespace scanloom
