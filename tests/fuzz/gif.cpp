#include "scanloom/formats/image/gif/gif.hpp"

#include "fuzz/image_limits.hpp"

namespace scanloom {

void fuzz_gif(ByteView bytes) {
  // A screen with no size takes one from the first image, wherever that is placed.
  const int64_t screen = fuzzed_word(bytes, 6) * fuzzed_word(bytes, 8);
  if (screen == 0 || screen > fuzzed_pixels / 16) return;
  Diagnostics warnings;
  decode_gif(bytes, warnings);
}

}  // namespace scanloom
