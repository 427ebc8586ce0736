#pragma once

// The refusals that image readers and writers have in common.

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Throws unless `size` is within the limits and `available` bytes can give `needed`, at `best_ratio` to one.
/// Readers call it before they allocate.
void check_promised_size(Size size, uint64_t needed, size_t available, size_t best_ratio = 1,
                         int64_t most_pixels = limits::image_pixels);

/// Throws at the first pixel whose index has no entry. `top` is the first row's number, for the message.
void check_indices(const Image& image, int top = 0);

/// Throws unless a file of `count` frames has this one.
void check_has_frame(int frame, int64_t count);

/// Throws when a side is longer than a file of `format` can state.
void check_side_fits(Size size, int most, std::string_view format);

/// "`feature` is not supported", with `advice`.
Error unsupported(const std::string& feature, const std::string& advice = "export the picture as PNG");

}  // namespace scanloom
