#include "scanloom/load/blocks_scene.hpp"

#include "scanloom/formats/scene/blocks_scene_json.hpp"
#include "scanloom/load/heightmaps.hpp"
#include "scanloom/render/blocks/blocks_view.hpp"

namespace scanloom {

std::unique_ptr<View> open_blocks_scene(Loader& loader, const std::string& scene_path,
                                        const JsonField& root) {
  return in_file(scene_path, [&] {
    const BlocksScene scene = read_blocks_scene(root);
    const std::string path = loader.files.resolve(scene_path, scene.heightmap);
    const std::unique_ptr<RowSource> picture = open_map_rows(loader, path, scene.max_side);
    MapSurvey map = survey_map(*picture, {.colors = true}, loader.workers);
    return blocks_view(scene, {path, std::move(map.colors), std::move(map.peaks), map.identity.crc});
  });
}

}  // namespace scanloom
