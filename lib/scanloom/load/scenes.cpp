#include "scanloom/load/scenes.hpp"

#include <memory>
#include <string>

#include "scanloom/base/json_field.hpp"
#include "scanloom/formats/scene/blocks_scene_json.hpp"
#include "scanloom/formats/scene/flat_scene_json.hpp"
#include "scanloom/formats/scene/raycast_scene_json.hpp"
#include "scanloom/load/clips.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/load/worlds.hpp"
#include "scanloom/ops/heightmap/scan.hpp"
#include "scanloom/render/blocks/blocks_view.hpp"
#include "scanloom/render/flat/flat_view.hpp"
#include "scanloom/render/raycast/raycast_view.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {
namespace {

/// The view that `root`, read from `scene_path`, describes.
std::unique_ptr<View> open_blocks_scene(Loader& loader, const std::string& scene_path,
                                        const JsonField& root) {
  return in_file(scene_path, [&] {
    const BlocksScene scene = decode_blocks_scene(root);
    const std::string path = loader.files.resolve(scene_path, scene.heightmap);
    const std::unique_ptr<RowSource> picture =
        open_heightmap_rows(loader, path, scene.max_side, scene.normalize);
    HeightmapScan map = scan_heightmap(*picture, {.colors = true}, loader.workers);
    if (const auto warning = few_levels_warning(map.samples, R"("normalize": true in the scene)"))
      loader.diagnostics.warn(path + ": " + *warning);
    return blocks_view(scene, {path, std::move(map.colors), std::move(map.peaks), map.identity.crc});
  });
}

ImageReadOptions with_scene_palette(Loader& loader, const std::string& scene_path,
                                    const std::string& reference, ImageReadOptions options) {
  options.palette_advice = R"(name one with "palette" in the scene)";
  if (options.source_palette.empty() && !reference.empty()) {
    options.source_palette = loader.files.resolve(scene_path, reference);
  }
  if (!options.source_palette.empty())
    options.palette = load_palette(loader, options.source_palette, options.pal_bits);
  return options;
}

std::unique_ptr<DrawnMap> open_scene_map(Loader& loader, const std::string& path, const MapDrawOptions& look,
                                         const ImageReadOptions& options) {
  if (!loader.files.is_file(path)) {
    throw Error("there is no file " + path)
        .at("map")
        .hint("the path is relative to the scene, or starts with $out/");
  }
  const Bytes bytes = loader.files.read(path);
  return open_map_view(loader, path, bytes, in_file(path, [&] { return identify(bytes, path); }), look,
                       options);
}

std::unique_ptr<View> open_flat_scene(Loader& loader, const std::string& path, const JsonField& root,
                                      const ImageReadOptions& given, MapDrawOptions look) {
  FlatScene scene = decode_flat_scene(root);
  const ImageReadOptions options = with_scene_palette(loader, path, scene.palette, given);
  FlatArt art{load_scene_clips(loader, path, scene.clips, options), nullptr, options.palette};
  if (std::holds_alternative<int>(scene.background) || !scene.cycles.empty())
    loader.diagnostics.note(Need::spr_palette);
  if (look.level.empty()) look.level = scene.level;
  look.takes_sprites = !scene.sprites.empty();
  if (!scene.map.empty())
    art.map = open_scene_map(loader, loader.files.resolve(path, scene.map), look, options);
  return flat_view(std::move(scene), std::move(art));
}

std::unique_ptr<View> open_raycast_scene(Loader& loader, const std::string& path, const JsonField& root,
                                         const ImageReadOptions& given) {
  RaycastScene scene = decode_raycast_scene(root);
  std::vector<Clip> clips =
      load_scene_clips(loader, path, scene.clips, with_scene_palette(loader, path, scene.palette, given));
  return raycast_view(std::move(scene), std::move(clips));
}

}  // namespace

std::unique_ptr<View> open_scene(Loader& loader, const std::string& path, const Json& document,
                                 const ImageReadOptions& options, const MapDrawOptions& look) {
  return in_file(path, [&] {
    const JsonField root(document);
    const size_t view = root["view"].choice({"flat", "raycast", "blocks"});
    if (view == 0) return open_flat_scene(loader, path, root, options, look);
    if (view == 2) return open_blocks_scene(loader, path, root);
    return open_raycast_scene(loader, path, root, options);
  });
}

}  // namespace scanloom
