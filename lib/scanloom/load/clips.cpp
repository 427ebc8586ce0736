#include "scanloom/load/clips.hpp"

#include <fmt/core.h>

#include <map>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

/// The frames of a clip's files one after another, with the names by which a scene may choose among them.
struct FramePool {
  std::vector<ClipFrame> frames;
  std::map<std::string_view, size_t> position_of_name;
  std::vector<Tag> tags;
};

std::string color_key_text(const std::optional<ColorKey>& key) {
  if (!key) return "";
  return key->index() == 0 ? std::to_string(std::get<int>(*key)) : color_text(std::get<Rgba>(*key));
}

Image keyed_image(Image image, const ColorKey& key) {
  if (const Rgba* color = std::get_if<Rgba>(&key)) return with_color_key(std::move(image), *color);
  const int index = std::get<int>(key);
  if (!image.indexed()) {
    throw Error(fmt::format("index {} cannot be transparent in an image with no palette", index))
        .hint("give a colour");
  }
  if (index < image.palette().size()) image.palette().colors[index].a = 0;
  return image;
}

std::shared_ptr<const Sprite> load_keyed_frames(Loader& loader, const std::string& path,
                                                const std::optional<ColorKey>& key,
                                                const ImageReadOptions& options) {
  const auto load = [&] {
    Sprite sprite = load_frames(loader, path, options);
    if (sprite.frames.empty()) throw Error("it has no frames").in(path);
    for (Frame& frame : sprite.frames) {
      if (key) frame.image = in_file(path, [&] { return keyed_image(std::move(frame.image), *key); });
    }
    return sprite;
  };
  return loader.once<Sprite>(path, load, "clip" + color_key_text(key));
}

void add_to_pool(const std::shared_ptr<const Sprite>& sprite, const std::string& path, FramePool& pool) {
  for (Tag tag : sprite->tags) {
    for (int& position : tag.frames) position += static_cast<int>(pool.frames.size());
    pool.tags.push_back(std::move(tag));
  }
  for (const Frame& frame : sprite->frames) {
    if (!frame.name.empty()) pool.position_of_name.try_emplace(frame.name, pool.frames.size());
    pool.frames.push_back({std::shared_ptr<const Image>(sprite, &frame.image), frame.anchor,
                           frame.duration > 0 ? frame.duration : default_frame_duration, path});
  }
}

size_t chosen_position(const FramePool& pool, const FrameChoice& choice) {
  if (const int* position = std::get_if<int>(&choice)) {
    if (*position < std::ssize(pool.frames)) return *position;
    throw Error(
        fmt::format("there is no frame {} among {}", *position, counted(std::ssize(pool.frames), "frame")))
        .hint("frames count from 0");
  }
  const auto& name = std::get<std::string>(choice);
  const auto found = pool.position_of_name.find(name);
  if (found != pool.position_of_name.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& entry : pool.position_of_name) names.push_back(entry.first);
  throw Error(fmt::format("there is no frame named \"{}\"", name))
      .hint(names.empty() ? "only an atlas names its frames; give a number" : suggest(name, names));
}

std::vector<FrameChoice> animation_choices(const FramePool& pool, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Tag& tag : pool.tags) {
    if (tag.name == name && !tag.frames.empty()) return {tag.frames.begin(), tag.frames.end()};
    names.emplace_back(tag.name);
  }
  throw Error(fmt::format("there is no animation named \"{}\"", name))
      .hint(names.empty() ? "the file names none" : suggest(name, names));
}

std::vector<ClipFrame> chosen_frames(const FramePool& pool, const ClipSource& source) {
  std::vector<FrameChoice> choices =
      source.animation.empty() ? source.frames : animation_choices(pool, source.animation);
  if (choices.empty() && source.first_of_sheet && file_extension(pool.frames.front().file) == ".json")
    choices = {0};
  if (choices.empty()) return pool.frames;
  std::vector<ClipFrame> frames;
  frames.reserve(choices.size());
  for (const FrameChoice& choice : choices) frames.push_back(pool.frames[chosen_position(pool, choice)]);
  return frames;
}

FramePool load_frame_pool(Loader& loader, const ClipSource& source, const ImageReadOptions& options) {
  FramePool pool;
  for (const Input& input : loader.files.expand(source.files, is_image_extension)) {
    add_to_pool(load_keyed_frames(loader, input.path, source.transparent, options), input.path, pool);
    limits::check(std::ssize(pool.frames), limits::tileset_tiles, "frames");
  }
  return pool;
}

/// By files and colour key, since many clips may each take one frame of the same large atlas.
using FramePools = std::map<std::pair<std::vector<std::string>, std::string>, FramePool>;

std::vector<ClipFrame> load_clip_frames(Loader& loader, const ClipSource& source,
                                        const ImageReadOptions& options, FramePools& pools) {
  if (source.files.size() == 1 && names_tiled_tileset(source.files.front())) {
    std::vector<ClipFrame> frames = load_tiled_frames(loader, source, options);
    for (ClipFrame& frame : frames) {
      if (source.transparent)
        frame.image = std::make_shared<const Image>(keyed_image(*frame.image, *source.transparent));
    }
    return frames;
  }
  FramePool& pool = pools[{source.files, color_key_text(source.transparent)}];
  if (pool.frames.empty()) pool = load_frame_pool(loader, source, options);
  return in_file(source.files.front(), [&] { return chosen_frames(pool, source); });
}

Clip timed_clip(std::vector<ClipFrame> frames, const std::vector<int>& durations) {
  if (durations.size() > 1 && durations.size() != frames.size()) {
    throw Error(
        fmt::format("there are {} durations for {}", durations.size(), counted(std::ssize(frames), "frame")))
        .hint("give one for each, or one for all");
  }
  for (size_t i = 0; i < frames.size() && !durations.empty(); ++i)
    frames[i].duration = durations[i % durations.size()];
  return Clip(std::move(frames));
}

}  // namespace

Clip load_clip(Loader& loader, const ClipSource& source, const ImageReadOptions& options) {
  FramePools pools;
  return timed_clip(load_clip_frames(loader, source, options, pools), source.durations);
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
