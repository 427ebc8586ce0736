#include "scanloom/load/clips.hpp"

#include <fmt/format.h>

#include <map>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/sheet/choose_frames.hpp"

namespace scanloom {
namespace {

std::string color_key_text(const std::optional<ColorKey>& key) {
  if (!key) return "";
  return key->index() == 0 ? std::to_string(std::get<int>(*key)) : color_text(std::get<Rgba>(*key));
}

std::shared_ptr<const Sprite> load_keyed_frames(Loader& loader, const std::string& path,
                                                const std::optional<ColorKey>& key,
                                                const ImageReadOptions& options) {
  const auto load = [&] {
    Sprite sprite = load_frames(loader, path, options);
    if (sprite.frames.empty()) throw Error("it has no frames").in(path);
    for (Frame& frame : sprite.frames) {
      if (key) frame.image = in_file(path, [&] { return with_color_key(std::move(frame.image), *key); });
    }
    return sprite;
  };
  return loader.once<Sprite>(path, load, "clip" + color_key_text(key));
}

FramePool load_frame_pool(Loader& loader, const ClipSource& source, const ImageReadOptions& options) {
  FramePool pool;
  for (const Input& input : loader.files.expand(source.files, is_image_extension)) {
    if (pool.frames.empty()) pool.sheet = file_extension(input.path) == ".json";
    add_to_pool(load_keyed_frames(loader, input.path, source.transparent, options), input.path, pool);
    limits::check(std::ssize(pool.frames), limits::tileset_tiles, "frames");
  }
  return pool;
}

/// By files and colour key, since many clips may each take one frame of the same large atlas.
using FramePools = std::map<std::pair<std::vector<std::string>, std::string>, FramePool>;

std::vector<ClipFrame> load_clip_frames(Loader& loader, const ClipSource& source,
                                        const ImageReadOptions& options, FramePools& pools) {
  if (source.files.size() == 1 && kind_by_name(source.files.front()) == AssetKind::map_tileset) {
    const std::string& path = source.files.front();
    const auto tileset = loader.once<Tileset>(
        path, [&] { return load_map_tileset(loader, path, options); }, "clip");
    std::vector<ClipFrame> frames = in_file(path, [&] { return chosen_tiles(*tileset, source); });
    warn_of_tile_faults(*tileset, path, loader.diagnostics);
    for (ClipFrame& frame : frames) {
      if (source.transparent)
        frame.image = std::make_shared<const Image>(with_color_key(*frame.image, *source.transparent));
    }
    return frames;
  }
  FramePool& pool = pools[{source.files, color_key_text(source.transparent)}];
  if (pool.frames.empty()) pool = load_frame_pool(loader, source, options);
  return in_file(source.files.front(), [&] { return chosen_frames(pool, source); });
}

}  // namespace

Clip load_clip(Loader& loader, const ClipSource& source, const ImageReadOptions& options) {
  FramePools pools;
  Clip clip = timed_clip(load_clip_frames(loader, source, options, pools), source.durations);
  if (!pools.empty()) clip.plays = pools.begin()->second.plays;
  return clip;
}

std::vector<Clip> load_scene_clips(Loader& loader, const std::string& scene_path,
                                   const std::vector<ClipSource>& sources, const ImageReadOptions& options) {
  FramePools pools;
  std::vector<Clip> clips;
  for (ClipSource source : sources) {
    try {
      for (std::string& file : source.files) file = loader.files.resolve(scene_path, file);
      clips.push_back(timed_clip(load_clip_frames(loader, source, options, pools), source.durations));
    } catch (const Error& error) {
      throw Error(error.what()).at(source.place).in(scene_path);
    }
  }
  return clips;
}

}  // namespace scanloom
