#include "scanloom/formats/scene/blocks_scene_json.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

constexpr int most_marked_cubes = 1000;

Vector3 read_blocks_place(const JsonField& field, double least_z) {
  const std::vector<JsonField> parts = field.items(3);
  return {parts[0].number(-limits::coordinate, limits::coordinate),
          parts[1].number(-limits::coordinate, limits::coordinate),
          parts[2].number(least_z, limits::coordinate)};
}

BlocksCameraChoice read_blocks_camera(const JsonField& field) {
  if (!field.is_object()) return {static_cast<BlocksCameraKind>(field.choice({"intro", "player", "iso"}))};
  field.allow_keys({"at", "look-at", "angle", "pitch"});
  BlocksCameraChoice camera{BlocksCameraKind::placed, read_blocks_place(field["at"], 0)};
  if (field.find("angle") || field.find("pitch")) {
    camera.heading =
        Heading{field.number_or("angle", Heading().angle, -limits::coordinate, limits::coordinate),
                field.number_or("pitch", 0, -90, 90)};
  }
  if (const auto target = field.find("look-at")) {
    camera.look_at = read_blocks_place(*target, -limits::coordinate);
    if (camera.heading)
      throw target->error("it goes with neither angle nor pitch").hint("give one or the other");
    if (camera.look_at == camera.at) throw target->error("the camera stands there").hint("move one of them");
  }
  return camera;
}

}  // namespace

BlocksScene decode_blocks_scene(const JsonField& root) {
  root.allow_document_keys({"view", "size", "background", "heightmap", "max-side", "normalize", "camera",
                            "fov", "height-scale", "marks", "cubes", "shadows", "antialias"});
  BlocksScene scene;
  if (const auto size = root.find("size")) scene.size = read_size(*size);
  limits::check_image_size(scene.size.w, scene.size.h);
  if (const auto background = root.find("background")) scene.background = read_color(*background);
  scene.heightmap = root["heightmap"].text();
  scene.max_side = root.integer_or("max-side", scene.max_side, 1, limits::image_side);
  scene.normalize = root.boolean_or("normalize", false);
  if (const auto camera = root.find("camera")) scene.camera = read_blocks_camera(*camera);
  scene.viewing = {root.number_or("height-scale", scene.viewing.height_scale, 0, most_height_scale),
                   root.number_or("fov", scene.viewing.fov, 1, 179),
                   static_cast<double>(scene.size.w) / scene.size.h};
  scene.marks = root.boolean_or("marks", root.find("cubes").has_value());
  scene.cubes = root.integer_or("cubes", scene.cubes, 0, most_marked_cubes);
  scene.shadows = root.boolean_or("shadows", scene.shadows);
  scene.antialias = root.boolean_or("antialias", scene.antialias);
  return scene;
}

}  // namespace scanloom
