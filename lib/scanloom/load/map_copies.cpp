#include "scanloom/load/map_copies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/load/references.hpp"

namespace scanloom {

void embed_tilesets(Files& files, TileMap& map, const std::string& from) {
  for (MapTileset& listed : map.tilesets) {
    if (listed.source.empty()) continue;
    const std::string path = files.resolve(from, listed.source);
    if (const std::optional<Error> fault =
            listed.tileset.fault ? listed.tileset.fault : unread_part(listed.tileset))
      throw fault->in(path);
    change_paths(listed.tileset, rebasing(files, path, from));
    std::erase_if(listed.tileset.extras,
                  [](const Json::Member& extra) { return extra.key == "editorsettings"; });
    listed.source.clear();
  }
}

void PictureSaver::save_unsaved(TileMap& map, const std::string& map_path) {
  for_each_own_image(map, [&](ImageReference& image, const std::string& owner) {
    if (!image.path.empty()) return;
    if (image.pixels == nullptr)
      throw Error(fmt::format("the picture embedded for \"{}\" cannot be read", owner));
    image.path = loader_.files.reference(map_path, save(image.pixels, owner));
  });
}

std::string PictureSaver::save(const std::shared_ptr<const Image>& pixels, std::string owner) {
  auto& known = saved_[owner];
  for (const auto& [earlier, path] : known) {
    if (earlier == pixels || *earlier == *pixels) return path;
  }
  std::ranges::replace(owner, '/', '_');
  const std::string path = start_ + names_.take(safe_file_name(owner)) + ".png";
  save_png(loader_.files, loader_.workers, path, *pixels, compression_);
  return known.emplace_back(pixels, path).second;
}

}  // namespace scanloom
