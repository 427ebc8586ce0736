// Reads a scene of any view, gives it stand-in art, and draws a little of it.

#include "scanloom/formats/scene/blocks_scene_json.hpp"
#include "scanloom/formats/scene/flat_scene_json.hpp"
#include "scanloom/formats/scene/raycast_scene_json.hpp"
#include "scanloom/render/blocks/blocks_view.hpp"
#include "scanloom/render/flat/flat_view.hpp"
#include "scanloom/render/map/map_view.hpp"
#include "scanloom/render/raycast/raycast_view.hpp"

namespace scanloom {
namespace {

/// For each source, indexed frames with its durations.
std::vector<Clip> stand_in_clips(const std::vector<ClipSource>& sources) {
  const Palette palette{{clear_color, {255, 0, 0}, {0, 255, 0}, {0, 0, 255}}};
  const auto image = std::make_shared<const Image>(ImageLayout{{3, 2}, PixelKind::indexed, 8, palette},
                                                   Bytes{0, 1, 2, 3, 2, 1});
  std::vector<Clip> clips;
  for (const ClipSource& source : sources) {
    std::vector<ClipFrame> frames{{image}};
    for (const int duration : source.durations) frames.push_back({image, Point{1, 1}, duration});
    clips.emplace_back(std::move(frames));
  }
  return clips;
}

std::unique_ptr<View> stand_in_flat_view(FlatScene scene) {
  FlatArt art{stand_in_clips(scene.clips)};
  Diagnostics warnings;
  if (!scene.map.empty()) art.map = map_view({{ProjectionKind::diamond, {8, 4}}, {4, 4}}, {}, warnings);
  return flat_view(std::move(scene), std::move(art));
}

std::unique_ptr<View> stand_in_raycast_view(RaycastScene scene) {
  constexpr int most_rays = 2000;
  if (scene.size.w > most_rays) return nullptr;
  std::vector<Clip> clips = stand_in_clips(scene.clips);
  return raycast_view(std::move(scene), std::move(clips));
}

std::unique_ptr<View> stand_in_blocks_view(const BlocksScene& scene) {
  Grid<Rgba> colors({5, 3}, {40, 40, 40});
  colors[{2, 1}] = {200, 200, 200};
  return blocks_view(scene, {"map.png", colors, {{40, 200, 40}, {40, 40, 200, 40, 40}}});
}

}  // namespace

void fuzz_scene(ByteView bytes) {
  const Json document = Json::parse(bytes);
  const JsonField root(document);
  const size_t kind = root["view"].choice({"flat", "raycast", "blocks"});
  const std::unique_ptr<View> view = kind == 0   ? stand_in_flat_view(decode_flat_scene(root))
                                     : kind == 1 ? stand_in_raycast_view(decode_raycast_scene(root))
                                                 : stand_in_blocks_view(decode_blocks_scene(root));
  if (!view) return;
  const Rect middle{view->bounds().w / 2 - 4, view->bounds().h / 2 - 4, 8, 8};
  for (const int64_t time : {int64_t{0}, view->timeline().loop / 2 + 250}) {
    view->draw(middle, time)->read_band(0);
    static_cast<void>(view->report(time));
    static_cast<void>(view->explain(Grid<uint8_t>(middle.size(), 1), middle.corner(), time));
  }
}

}  // namespace scanloom
