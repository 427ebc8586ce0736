#include "scanloom/formats/image/aseprite/aseprite.hpp"

#include "fuzz/image_limits.hpp"

namespace scanloom {

void fuzz_aseprite(ByteView bytes) {
  if (fuzzed_word(bytes, 6) * fuzzed_word(bytes, 8) * fuzzed_word(bytes, 10) > fuzzed_pixels) return;
  Diagnostics warnings;
  decode_aseprite(bytes, warnings);
  list_aseprite_layers(bytes);
}

}  // namespace scanloom
