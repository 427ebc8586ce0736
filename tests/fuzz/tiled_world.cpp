#include "scanloom/formats/map/tiled/tiled_world.hpp"

namespace scanloom {

void fuzz_tiled_world(ByteView bytes) {
  TiledWorld world = decode_tiled_world(Json::parse(bytes));
  world.maps = world.matches({"m1_2.tmx"});
  encode_tiled_world(world);
}

}  // namespace scanloom
