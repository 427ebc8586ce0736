#include "scanloom/formats/report/source_record.hpp"

namespace scanloom {

void fuzz_source_record(ByteView bytes) {
  Diagnostics warnings;
  encode_source_record(decode_source_record(bytes, warnings));
}

}  // namespace scanloom
