#include "scanloom/formats/image/jpeg/jpeg.hpp"

namespace scanloom {

void fuzz_jpeg(ByteView bytes) {
  Diagnostics warnings;
  decode_jpeg(bytes, warnings);
}

}  // namespace scanloom
