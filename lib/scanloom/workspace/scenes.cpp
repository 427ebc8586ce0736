#include "scanloom/workspace/scenes.hpp"

#include "scanloom/formats/flat_scene_json.hpp"
#include "scanloom/formats/raycast_scene_json.hpp"
#include "scanloom/render/flat_view.hpp"
#include "scanloom/render/raycast_view.hpp"
#include "scanloom/workspace/clips.hpp"
#include "scanloom/workspace/palettes.hpp"

namespace scanloom {
namespace {

ImageReadOptions with_scene_palette(Loader& loader, const std::string& scene_path,
                                    const std::string& reference, ImageReadOptions options) {
  if (options.source_palette.empty() && !reference.empty()) {
    options.source_palette = loader.files.resolve(scene_path, reference);
  }
  if (!options.source_palette.empty())
    options.palette = load_palette(loader, options.source_palette, options.pal_bits);
  return options;
}

std::unique_ptr<View> open_flat_scene(Loader& loader, const std::string& path, const JsonField& root,
                                      const ImageReadOptions& given) {
  FlatScene scene = read_flat_scene(root);
  const ImageReadOptions options = with_scene_palette(loader, path, scene.palette, given);
  FlatArt art{load_scene_clips(loader, path, scene.clips, options), nullptr, options.palette};
  // MAP
  return flat_view(std::move(scene), std::move(art));
}

std::unique_ptr<View> open_raycast_scene(Loader& loader, const std::string& path, const JsonField& root,
                                         const ImageReadOptions& given) {
  RaycastScene scene = read_raycast_scene(root);
  std::vector<Clip> clips =
      load_scene_clips(loader, path, scene.clips, with_scene_palette(loader, path, scene.palette, given));
  return raycast_view(std::move(scene), std::move(clips));
}

}  // namespace

std::unique_ptr<View> open_scene(Loader& loader, const std::string& path, const Json& document,
                                 const ImageReadOptions& options) {
  return in_file(path, [&] {
    const JsonField root(document);
    const size_t view = root["view"].choice({"flat", "raycast"});
    if (view == 0) return open_flat_scene(loader, path, root, options);
    // BLOCKS
    return open_raycast_scene(loader, path, root, options);
  });
}

}  // namespace scanloom
