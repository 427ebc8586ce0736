#include "scanloom/load/sheets.hpp"

#include "scanloom/base/path.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/load/atlases.hpp"
#include "scanloom/ops/sheet/cut_tiles.hpp"

namespace scanloom {
namespace {

Sprite load_sheet_tiles(Loader& loader, const std::string& path, const TileSheet& sheet,
                        const ImageReadOptions& options) {
  const std::string image = loader.files.resolve(path, sheet.image);
  if (!loader.files.is_file(image)) {
    throw Error("there is no file " + image).at("image").hint("the path is relative to the tileset");
  }
  return cut_tiles(load_image(loader, image, options), sheet);
}

}  // namespace

bool is_frames_extension(std::string_view extension) {
  return extension == ".json" || is_image_extension(extension);
}

Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  if (file_extension(path) != ".json") return load_sprite(loader, path, options);
  return loader.parse(path, [&](const Bytes& bytes, Diagnostics&) {
    const Json document = Json::parse(bytes);
    if (is_tile_sheet(document)) return load_sheet_tiles(loader, path, parse_tile_sheet(document), options);
    if (is_atlas_json(document)) return load_atlas(loader, path, document, options);
    throw Error(R"(this JSON is neither a tileset, with "image" and "tiles", nor an atlas, with "frames")")
        .hint("make one with `scanloom tileset` or `scanloom atlas`");
  });
}

}  // namespace scanloom
