#include "scanloom/formats/sheet/tile_sheet_json.hpp"

#include <stdexcept>

#include "scanloom/ops/sheet/cut_tiles.hpp"

namespace scanloom {

void fuzz_tile_sheet_json(ByteView bytes) {
  const TileSheet sheet = parse_tile_sheet(Json::parse(bytes));
  if (parse_tile_sheet(tile_sheet_json(sheet)) != sheet) throw std::logic_error("it reads back differently");
  cut_tiles(Image(ImageLayout{{16, 16}}), sheet);
}

}  // namespace scanloom
