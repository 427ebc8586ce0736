#pragma once

#include "scanloom/base/workers.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// The PNG of Compression::small: the fewest bits a sample, and the best of several ways to filter the rows.
Bytes encode_small_png(const Image& image, Workers& workers);

}  // namespace scanloom
