#include "scanloom/commands/heightmap/map_exports.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/formats/heightmap/glb.hpp"
#include "scanloom/formats/heightmap/r16.hpp"
#include "scanloom/ops/heightmap/block_mesh.hpp"
#include "scanloom/ops/heightmap/height_export.hpp"

namespace scanloom {

MapSurvey save_map_files(Files& files, Workers& workers, const std::string& base, RowSource& picture,
                         const MapExports& exports, double height_scale) {
  const Size size = picture.layout().size;
  const auto heights = png_sink(files, base + ".height.png", {size, PixelKind::grey}, exports.compression);
  const auto image =
      exports.image ? png_sink(files, base + ".png", picture.layout(), exports.compression) : nullptr;
  MapSurvey survey =
      survey_map(picture, {exports.glb, exports.png16 || exports.r16, heights.get(), image.get()}, workers);

  if (exports.glb) {
    const QuadSource mesh =
        block_mesh(std::exchange(survey.colors, {}), height_scale, exports.resample, limits::mesh_triangles);
    write_glb(mesh, files.create(base + ".glb"));
  }
  const auto fine_heights = [&] {
    const Size exported = exports.resample ? Size{*exports.resample, *exports.resample} : size;
    return exported_heights(survey.fine_heights, exported, exports.flip_rows);
  };
  if (exports.png16) save_png(files, workers, base + ".height16.png", *fine_heights(), exports.compression);
  if (exports.r16) write_r16(*fine_heights(), files.create(base + ".r16"));
  return survey;
}

}  // namespace scanloom
