#include "scanloom/formats/sheet/tile_sheet_json.hpp"

#include <stdexcept>

#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {

void fuzz_tile_sheet_json(ByteView bytes) {
  const TileSheet sheet = decode_tile_sheet(Json::parse(bytes));
  if (decode_tile_sheet(encode_tile_sheet(sheet)) != sheet)
    throw std::logic_error("it reads back differently");
  cut_tiles(Image(ImageLayout{{16, 16}}), sheet);
}

}  // namespace scanloom
