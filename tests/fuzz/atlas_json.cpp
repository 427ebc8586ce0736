#include "scanloom/formats/sheet/atlas_json.hpp"

#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {

void fuzz_atlas_json(ByteView bytes) {
  const AtlasPage page = decode_atlas_page(Json::parse(bytes));
  encode_atlas_page(page);
  const Image sheet(ImageLayout{{16, 16}});
  for (const AtlasFrame& frame : page.frames) {
    if (frame.source_size.area() <= 1 << 16) cut_atlas_frame(sheet, frame);
  }
}

}  // namespace scanloom
