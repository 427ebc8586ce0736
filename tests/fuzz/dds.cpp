#include "scanloom/formats/image/dds/dds.hpp"

namespace scanloom {

void fuzz_dds(ByteView bytes) {
  Diagnostics warnings;
  decode_dds(bytes, warnings);
}

}  // namespace scanloom
