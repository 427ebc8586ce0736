#include "scanloom/commands/render/render_subject.hpp"

#include <map>

#include "scanloom/base/path.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/clips.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/scenes.hpp"
#include "scanloom/load/worlds.hpp"
#include "scanloom/render/clip_view.hpp"

namespace scanloom {
namespace {

bool is_named_as_image(const Input& input) {
  return kind_by_name(input.path) == AssetKind::image;
}

/// `hero/walk.spr` for `hero/walk3.spr`; empty for a file that is no numbered image.
std::string series_of_input(const Input& input) {
  const std::string stem = file_stem(input.name);
  const std::string series = series_name(stem);
  if (!is_named_as_image(input) || series == stem || series.empty()) return "";
  return join_path(parent_folder(input.name), series + file_extension(input.name));
}

std::vector<RenderSubject> subjects_in_folder(const std::vector<Input>& inputs, const std::string& folder,
                                              const RenderOptions& options) {
  const auto output_of = [&](const std::string& name) {
    return output_base(folder, {name, name}) + (options.gif() ? ".gif" : ".png");
  };
  std::vector<RenderSubject> subjects;
  std::map<std::pair<std::string, std::string>, size_t> position_of_series;
  for (const Input& input : inputs) {
    const std::string series = options.animated() ? series_of_input(input) : "";
    if (!series.empty()) {
      const auto [entry, is_new] =
          position_of_series.try_emplace({parent_folder(input.path), series}, subjects.size());
      if (!is_new) {
        subjects[entry->second].paths.push_back(input.path);
        subjects[entry->second].output = output_of(series);
        continue;
      }
    }
    subjects.push_back({{input.path}, output_of(input.name)});
  }
  return subjects;
}

/// For anything but a bare map.
void refuse_map_options(const RenderOptions& options, bool has_layers) {
  const MapDrawOptions& look = options.map_drawing;
  if (look.edges.crop || look.edges.wrap_x || options.show_grid)
    throw Error("--show-grid, --crop-edges and --wrap are for maps, not for scenes or sprites");
  if (!has_layers && look.chooses_parts())
    throw Error(
        "--level, --hide-layer, --show-layer and the other options of layers and objects are for maps, and "
        "scenes "
        "that have one");
}

OpenedView open_bare_sprite(Loader& loader, const RenderSubject& subject, const RenderOptions& options) {
  refuse_map_options(options, false);
  ClipSource source{subject.paths, options.animation};
  ImageReadOptions reading = options.reading;
  if (options.frame && subject.paths.size() == 1 && kind_by_name(subject.paths[0]) == AssetKind::image) {
    reading.frame = options.frame;
  } else if (options.frame) {
    source.frames = {*options.frame};
  }
  if (options.frame_duration) source.durations = {*options.frame_duration};
  Clip clip = load_clip(loader, source, reading);
  const int plays = clip.plays;
  return {clip_view(std::move(clip)), nullptr, plays};
}

void refuse_sprite_options(const RenderOptions& options) {
  if (!options.frame && options.animation.empty() && (!options.frame_duration || options.frame_count > 0))
    return;
  throw Error("--frame, --animation and --frame-duration are for sprites, not for maps or scenes")
      .hint("choose an instant with --advance-animations, or several with --frames");
}

OpenedView open_map_subject(Loader& loader, const std::string& path, ByteView bytes, Identity found,
                            const RenderOptions& options) {
  refuse_sprite_options(options);
  std::unique_ptr<DrawnMap> view =
      open_map_view(loader, path, bytes, std::move(found), options.map_drawing, options.reading);
  const MapGeometry* frame = &view->frame();
  return {std::move(view), frame};
}

OpenedView open_scene_subject(Loader& loader, const std::string& path, const Json& document,
                              const RenderOptions& options) {
  refuse_sprite_options(options);
  refuse_map_options(options, document.find("map") != nullptr);
  return {open_scene(loader, path, document, options.reading, options.map_drawing)};
}

}  // namespace

std::vector<RenderSubject> list_render_subjects(Files& files, const std::vector<std::string>& inputs,
                                                const std::string& output, const RenderOptions& options) {
  const std::vector<Input> found =
      files.expand(inputs, extensions_of({AssetKind::image, AssetKind::map, AssetKind::scene}));
  if (!names_a_file(output)) return subjects_in_folder(found, output, options);
  if (!options.animated() || !std::ranges::all_of(found, is_named_as_image))
    check_one_input_for_file(files, output, found);
  RenderSubject subject{{}, output};
  for (const Input& input : found) subject.paths.push_back(input.path);
  return {subject};
}

OpenedView open_render_subject(Loader& loader, const RenderSubject& subject, const RenderOptions& options) {
  const std::string& path = subject.paths.front();
  if (kind_by_name(path) == AssetKind::image) return open_bare_sprite(loader, subject, options);
  const Bytes bytes = loader.files.read(path);
  Identity found = identify(bytes, path);
  if (found.has_frames()) return open_bare_sprite(loader, subject, options);
  if (found.kind == AssetKind::map) return open_map_subject(loader, path, bytes, std::move(found), options);
  if (found.kind == AssetKind::scene) return open_scene_subject(loader, path, *found.json, options);
  const Error error = found.is_not("a scene, a map, an image, an atlas or a tileset");
  if (found.kind != AssetKind::unknown || !found.json) throw Error(error);
  throw error.hint(R"(a scene needs a "view": flat, raycast or blocks)");
}

}  // namespace scanloom
