#pragma once

#include "scanloom/base/workers.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// A PNG with the fewest bits a sample, and the best of several ways to filter the rows. With `any_kind`,
/// truecolour may be stored without its alpha channel, as grey or as indices, where that keeps every byte of
/// every pixel.
Bytes encode_small_png(const Image& image, bool any_kind, Workers& workers);

}  // namespace scanloom
