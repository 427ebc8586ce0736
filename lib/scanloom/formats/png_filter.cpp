#include "scanloom/formats/png_filter.hpp"

#include <algorithm>
#include <cstring>

#include "scanloom/base/vector_kernel.hpp"

namespace scanloom {
namespace {

/// One pixel, with a lane for each byte. Undoing a filter needs the pixel before, so no more can go at once.
using PixelLanes = int16_t __attribute__((vector_size(16)));
using LaneBytes = uint8_t __attribute__((vector_size(16)));
using LaneWords = uint64_t __attribute__((vector_size(16)));

template <size_t count>
[[gnu::always_inline]] inline PixelLanes load_lanes(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, count);
  return PixelLanes(__builtin_shufflevector(LaneBytes(LaneWords{word, 0}), LaneBytes{}, 0, 16, 1, 17, 2, 18,
                                            3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

template <size_t count>
[[gnu::always_inline]] inline void store_lanes(PixelLanes lanes, uint8_t* bytes) {
  const auto low = LaneBytes(lanes);
  const uint64_t word =
      LaneWords(__builtin_shufflevector(low, low, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14))[0];
  std::memcpy(bytes, &word, count);
}

/// The guess of a filter, for numbers or lanes of them. Paeth's is whichever neighbour is nearest to
/// left + up - corner: ordering the first two leaves a single value to compare with both.
template <PngFilter filter, typename T>
[[gnu::always_inline]] inline T filter_guess(T left, T up, T corner) {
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
[[gnu::always_inline]] inline void apply_filter(FilterRows rows, size_t step) {
  for (size_t i = 0; i < step; ++i)
    rows.out[i] = rows.in[i] - filter_guess<filter, int16_t>(0, rows.above[i], 0);
  for (size_t i = step; i < rows.size; ++i) {
    rows.out[i] =
        rows.in[i] - filter_guess<filter, int16_t>(rows.in[i - step], rows.above[i], rows.above[i - step]);
  }
}

/// Moves `count` bytes, which may run into the next pixel, because 4 and 8 are quicker than 3 and 6.
template <PngFilter filter, size_t count>
[[gnu::always_inline]] inline void undo_pixel(FilterRows rows, size_t at, PixelLanes& left,
                                              PixelLanes& corner) {
  const PixelLanes up = load_lanes<count>(rows.above + at);
  // Adding as bytes wraps them, and leaves the high half of each lane 0.
  left = PixelLanes(LaneBytes(load_lanes<count>(rows.in + at)) +
                    LaneBytes(filter_guess<filter>(left, up, corner)));
  corner = up;
  store_lanes<count>(left, rows.out + at);
}

template <PngFilter filter, size_t step>
[[gnu::always_inline]] inline void undo_pixels(FilterRows rows) {
  PixelLanes left{};
  PixelLanes corner{};
  size_t at = 0;
  for (; at + step < rows.size; at += step)
    undo_pixel<filter, step + step / 3 * (step % 3 == 0)>(rows, at, left, corner);
  undo_pixel<filter, step>(rows, at, left, corner);
}

template <PngFilter filter>
[[gnu::always_inline]] inline void undo_filter(FilterRows rows, size_t step) {
  if (step == 1) undo_pixels<filter, 1>(rows);
  if (step == 2) undo_pixels<filter, 2>(rows);
  if (step == 3) undo_pixels<filter, 3>(rows);
  if (step == 4) undo_pixels<filter, 4>(rows);
  if (step == 6) undo_pixels<filter, 6>(rows);
  if (step == 8) undo_pixels<filter, 8>(rows);
}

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

}  // namespace

void filter_row(PngFilter filter, ByteView row, ByteView above, size_t step, std::span<uint8_t> filtered) {
  filter_kernel(filter, {row.data(), above.data(), filtered.data(), row.size()}, step);
}

void unfilter_row(PngFilter filter, ByteView filtered, ByteView above, size_t step, std::span<uint8_t> row) {
  unfilter_kernel(filter, {filtered.data(), above.data(), row.data(), row.size()}, step);
}

}  // namespace scanloom
