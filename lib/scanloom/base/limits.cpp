#include "scanloom/base/limits.hpp"

#include <fmt/format.h>

#include "scanloom/base/error.hpp"

namespace scanloom::limits {

void check(int64_t found, int64_t limit, std::string_view what) {
  if (found > limit) throw Error(fmt::format("{} {} is over the limit of {}", found, what, limit));
}

void check_image_size(int64_t width, int64_t height, int64_t most_pixels) {
  if (width < 1 || height < 1) throw Error(fmt::format("a picture of {}x{} has no pixels", width, height));
  if (width > image_side || height > image_side || width * height > most_pixels) {
    throw Error(fmt::format("{}x{} is over the limit of {} pixels a side and {} in all", width, height,
                            image_side, most_pixels));
  }
}

}  // namespace scanloom::limits
