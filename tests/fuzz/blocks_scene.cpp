#include "scanloom/formats/blocks_scene_json.hpp"
#include "scanloom/render/blocks_view.hpp"

namespace scanloom {

void fuzz_blocks_scene(ByteView bytes) {
  const Json document = Json::parse(bytes);
  const BlocksScene scene = read_blocks_scene(JsonField(document));
  Grid<Rgba> colors({5, 3}, {40, 40, 40});
  colors[{2, 1}] = {200, 200, 200};
  const auto view = blocks_view(scene, {"map.png", colors, {{40, 200, 40}, {40, 40, 200, 40, 40}}});
  view->draw({scene.size.w / 2 - 4, scene.size.h / 2 - 4, 8, 8}, 0)->read_band(0);
}

}  // namespace scanloom
