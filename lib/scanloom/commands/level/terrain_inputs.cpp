#include "scanloom/commands/level/terrain_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/images.hpp"

namespace scanloom {
namespace {

void check_texture_size(Size size, bool iso) {
  if (std::min(size.w, size.h) < least_terrain_tile) {
    throw Error(fmt::format("{}x{} leaves no room for a fringe", size.w, size.h))
        .hint(fmt::format("a texture is at least {0}x{0}", least_terrain_tile));
  }
  if (iso && size.w != size.h) {
    throw Error(
        fmt::format("--iso takes a square texture, seen from above, and this is {}x{}", size.w, size.h))
        .hint("an N x N texture gives 2N x N diamonds");
  }
}

}  // namespace

void check_terrain_names(const std::vector<Input>& textures) {
  if (textures.size() > limits::terrains) {
    throw Error(fmt::format("{} textures are over the limit of {}", textures.size(), limits::terrains))
        .in(textures.back().path);
  }
  for (auto texture = textures.begin(); texture != textures.end(); ++texture) {
    const auto twin = std::find_if(textures.begin(), texture, [&](const Input& other) {
      return equal_ignoring_case(file_stem(other.path), file_stem(texture->path));
    });
    if (twin == texture) continue;
    throw Error(fmt::format("{} already names a terrain \"{}\"", twin->path, file_stem(twin->path)))
        .in(texture->path)
        .hint("rename one");
  }
}

std::vector<Sprite> load_terrain_textures(Loader& loader, const std::vector<Input>& inputs, bool iso) {
  std::vector<Sprite> textures;
  for (const Input& input : inputs) {
    const std::vector<Frame>& frames = textures.emplace_back(load_sprite(loader, input.path)).frames;
    const Size size = frames[0].image.size();
    const Size first = textures[0].frames[0].image.size();
    in_file(input.path, [&] {
      check_texture_size(size, iso);
      limits::check(std::ssize(frames), limits::terrain_frames, "frames of a texture");
    });
    if (size == first) continue;
    throw Error(fmt::format("it is {}x{}, and {} is {}x{}", size.w, size.h, inputs[0].path, first.w, first.h))
        .in(input.path)
        .hint("give textures of one size");
  }
  return textures;
}

std::vector<Sprite> load_drawn_sheets(Loader& loader, const std::vector<Input>& inputs, DrawnSheets kind,
                                      Size& tile) {
  if (inputs.size() < 2)
    throw Error("--from needs the lowest terrain's tile, and then the sheets")
        .hint("for no ground, give a clear tile first");
  std::vector<Sprite> pictures;
  pictures.reserve(inputs.size());
  for (const Input& input : inputs) pictures.push_back(load_sprite(loader, input.path));
  const Size grid = drawn_sheet_grid(kind);
  const Size last = pictures.back().frames[0].image.size();
  tile = {last.w / grid.w, last.h / grid.h};
  for (size_t n = inputs.size(); n-- > 0;) {
    const Size size = pictures[n].frames[0].image.size();
    const bool halves = kind != DrawnSheets::rpgmaker || (tile.w % 2 == 0 && tile.h % 2 == 0);
    in_file(inputs[n].path, [&] {
      if (!halves || (size != Size{grid.w * tile.w, grid.h * tile.h} && (n > 0 || size != tile))) {
        const std::string of = n + 1 == inputs.size()
                                   ? (kind == DrawnSheets::rpgmaker ? " with even sides" : "")
                                   : fmt::format(" of {}x{}, as {} has", tile.w, tile.h, inputs.back().path);
        throw Error(fmt::format("{}x{} is not {}{} x {} tiles{}", size.w, size.h,
                                n == 0 ? "one tile, or " : "", grid.w, grid.h, of))
            .hint(
                "--from rpgmaker takes 2 x 3 tiles and --from blob 12 x 4; `scanloom convert --grid` cuts a "
                "larger sheet apart");
      }
      check_texture_size(tile, false);
      limits::check(std::ssize(pictures[n].frames), limits::terrain_frames, "frames of a texture");
    });
  }
  return pictures;
}

}  // namespace scanloom
