#pragma once

#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

/// The colours of PixelMark's changes in a difference picture.
constexpr Rgba color_change_mark{255, 0, 64};
constexpr Rgba index_change_mark{160, 32, 255};
constexpr Rgba only_expected_mark{255, 150, 0};
constexpr Rgba only_actual_mark{0, 170, 70};

/// An indexed picture that covers both: `actual` in faint greys, or faint blues where it is ignored, with the
/// changed pixels in the colours above. One of the two may be empty.
Image difference_picture(const Image& expected, const Image& actual, const PixelRules& rules);
/// The marks of a difference picture alone, on transparency, with each `step` x `step` pixels as one that
/// keeps any mark among them.
Image coarse_marks(const Image& difference, int step);
/// Whether a pixel of a difference picture is a change.
bool is_marked(uint8_t index);

/// difference_picture, band by band. The two sources must outlive it.
std::unique_ptr<RowSource> difference_rows(RowSource& expected, RowSource& actual, const PixelRules& rules);

}  // namespace scanloom
