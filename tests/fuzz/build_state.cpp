#include "scanloom/project/build_state.hpp"

#include "scanloom/base/byte_io.hpp"

namespace scanloom {

/// The input is a state without its closing hash, which no mutation would get right.
void fuzz_build_state(ByteView bytes) {
  decode_journal(bytes, true);
  ByteWriter sealed;
  sealed.append(bytes);
  sealed.u64(hash_of(bytes).low);
  encode_build_state(decode_build_state(sealed.view()));
}

}  // namespace scanloom
