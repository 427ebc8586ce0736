#include "scanloom/load/identify.hpp"

#include <stdexcept>

namespace scanloom {

void fuzz_identify(ByteView bytes) {
  for (const char* path : {"a", "a.pal", "a.spr", "a.json", "a.tmx", "a.tsj"}) {
    const Identity found = identify(bytes, path);
    if (found.kind != AssetKind::unknown && found.format_name().empty())
      throw std::logic_error("a kind has no name");
  }
}

}  // namespace scanloom
