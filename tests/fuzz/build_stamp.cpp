#include "scanloom/project/build_stamp.hpp"

#include "scanloom/base/byte_io.hpp"
#include "unit/memory_files.hpp"

namespace scanloom {

/// The input is a stamp for a key of zero, without its closing hash, which no mutation would get right.
void fuzz_build_stamp(ByteView bytes) {
  MemoryFiles files;
  files.put("art/a.png", "");
  const Disk disk(".", files);
  ByteWriter sealed;
  sealed.append(bytes);
  sealed.u64(hash_of(bytes).low);
  Workers workers;
  check_build_stamp(sealed.view(), {}, Workspace(disk, "build"), workers);
}

}  // namespace scanloom
