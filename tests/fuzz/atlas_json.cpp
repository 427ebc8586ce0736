#include "scanloom/formats/sheet/atlas_json.hpp"

#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {

void fuzz_atlas_json(ByteView bytes) {
  Diagnostics warnings;
  const AtlasPage page = decode_atlas_pages(Json::parse(bytes), warnings).front();
  encode_atlas_page(page);
  const Image sheet(ImageLayout{{16, 16}});
  for (const AtlasFrame& frame : page.frames) {
    if (frame.source_size.area() <= 1 << 16) cut_atlas_frame(sheet, frame);
  }
}

}  // namespace scanloom
