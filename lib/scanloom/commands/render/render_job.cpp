
#include <fmt/format.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/render/render_shot.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/ops/filmstrip.hpp"
#include "scanloom/ops/palette/remap.hpp"

namespace scanloom {
namespace {

void save_shot_as_gif(Context& context, const RenderShot& shot, const std::string& path) {
  const Size size = shot.frame_size();
  if (!shot.fits_a_gif()) {
    throw Error(fmt::format("a GIF of {} at {}x{} is over the limit of {} pixels a side and {} in all",
                            counted(std::ssize(shot.moments), "frame"), size.w, size.h, limits::gif_side,
                            limits::image_pixels))
        .hint("use --duration, --fps, --region or --scale, or write a --series");
  }
  std::vector<Frame> frames(shot.moments.size());
  context.workers.for_each(frames.size(), [&](size_t i) {
    frames[i] = {collect_rows(*shot.frame_rows(shot.moments[i]), context.workers),
                 static_cast<int>(shot.moments[i].duration)};
  });
  context.files.write(path, encode_gif({index_frames(std::move(frames), context.workers), {}, shot.plays}));
}

std::unique_ptr<RowSource> shot_as_filmstrip(const RenderShot& shot) {
  const int64_t width = shot.frame_size().w * std::ssize(shot.moments);
  if (width > limits::image_side) {
    throw Error(fmt::format("a filmstrip of {} frames is {} pixels wide, over the limit of {}",
                            shot.moments.size(), width, limits::image_side))
        .hint("use --duration or --fps, or write a --series");
  }
  std::vector<std::unique_ptr<RowSource>> frames;
  frames.reserve(shot.moments.size());
  for (const Moment& moment : shot.moments) frames.push_back(shot.frame_rows(moment));
  return filmstrip_rows(std::move(frames));
}

/// Returns the paths written.
std::vector<std::string> save_shot(Context& context, const RenderShot& shot, const RenderSubject& subject,
                                   const RenderOptions& options) {
  const auto save = [&](const std::string& path, const std::unique_ptr<RowSource>& rows) {
    save_png(context.files, context.workers, path, *rows, options.compression);
  };
  if (options.numbered()) {
    std::vector<std::string> paths;
    for (size_t i = 0; i < shot.moments.size(); ++i) paths.push_back(series_frame_path(subject, options, i));
    context.workers.for_each(paths.size(),
                             [&](size_t i) { save(paths[i], shot.frame_rows(shot.moments[i])); });
    return paths;
  }
  if (options.gif()) {
    save_shot_as_gif(context, shot, subject.output);
  } else {
    save(subject.output, options.filmstrip ? shot_as_filmstrip(shot) : shot.frame_rows(shot.moments.front()));
  }
  return {subject.output};
}

Json shot_report(const RenderShot& shot, const RenderSubject& subject, const RenderOptions& options,
                 const std::vector<std::string>& outputs) {
  Json report = Json::object({{"inputs", Json::array_of(subject.paths)},
                              {"outputs", Json::array_of(outputs)},
                              {"size", to_json(shot.frame_size())},
                              {"region", to_json(shot.area)}});
  if (options.animated()) {
    Json durations = Json::array();
    for (const Moment& moment : shot.moments) durations.push(moment.duration);
    report.add("durations", std::move(durations));
  }
  const Json of_view = shot.view->report(options.start);
  for (const Json::Member& member : *of_view.get_if<Json::Object>()) {
    if (report.find(member.key) == nullptr) report.add(member.key, member.value);
  }
  return report;
}

void render_one_subject(Context& context, const RenderSubject& subject, const RenderOptions& options) {
  const RenderShot shot = set_up_shot(context.loader, subject, options);
  const std::vector<std::string> outputs = save_shot(context, shot, subject, options);
  context.report.json.add("renders", Json::array({shot_report(shot, subject, options, outputs)}));
}

/// Whether `output` could be one of the subject's, which is known without opening it.
bool may_have_rendered(const RenderSubject& subject, const RenderOptions& options,
                       const std::string& output) {
  if (!options.numbered()) return normal_path(subject.output) == output;
  return output.starts_with(without_extension(normal_path(subject.output)));
}

std::vector<std::string> describe_causes(const std::vector<Cause>& causes) {
  constexpr size_t most_causes = 8;
  std::vector<std::string> lines;
  for (const Cause& cause : std::span(causes).first(std::min(causes.size(), most_causes))) {
    lines.push_back(fmt::format("{} of {}{}{}", counted(cause.pixels, "pixel"), cause.what,
                                cause.file.empty() ? "" : ", drawn with ", cause.file));
  }
  if (causes.size() > most_causes) lines.push_back(fmt::format("and {} more", causes.size() - most_causes));
  return lines;
}

class RenderJob : public Job {
 public:
  void declare(Options& options) override { options_.declare(options); }

  Plan plan(Context& context) override {
    options_.validate(output);
    Plan plan;
    for (const RenderSubject& subject : list_render_subjects(context.files, inputs, output, options_)) {
      plan.items.push_back({subject.paths.front(),
                            [this, subject](Context& item) { render_one_subject(item, subject, options_); },
                            join(subject.paths, "\n") + "\n" + subject.output});
    }
    return plan;
  }

  std::vector<std::string> explain(Context& context, const std::string& path, const Grid<uint8_t>& changed,
                                   int frame) const override {
    RenderOptions options = options_;
    options.validate(output);
    const std::string wanted = normal_path(path);
    for (const RenderSubject& subject : list_render_subjects(context.files, inputs, output, options)) {
      if (!may_have_rendered(subject, options, wanted)) continue;
      const RenderShot shot = set_up_shot(context.loader, subject, options);
      if (options.filmstrip) return describe_causes(causes_side_by_side(shot, shot.moments, changed));
      for (int i = 0; i < std::ssize(shot.moments); ++i) {
        if (options.numbered() ? normal_path(series_frame_path(subject, options, i)) == wanted : i == frame)
          return describe_causes(causes_side_by_side(shot, {&shot.moments[i], 1}, changed));
      }
    }
    return {};
  }

 private:
  RenderOptions options_;
};

}  // namespace

Command render_command() {
  Command command;
  command.name = "render";
  command.summary = "Draw a map, a world, a scene or a sprite as a picture or an animation";
  command.example = R"(scanloom render level.tmx -o level.png --scale 2
scanloom render title.json -o title.gif
scanloom render "sprites/walk*.spr" -o walk.png --filmstrip

A scene of each view:
{ "view": "flat", "size": [320, 200], "background": "#102030",
  "sprites": [ { "image": "hero.png", "at": [40, 90], "anchor": "bottom" } ] }
{ "view": "raycast", "size": [320, 200], "rows": [ "####", "#..#", "####" ],
  "walls": { "#": "brick.png" }, "camera": { "at": [150, 150], "angle": 0 } }
{ "view": "blocks", "size": [640, 480], "heightmap": "hills.png", "camera": "iso" })";
  command.inputs_name = "INPUT...";
  command.inputs_help = "Tiled maps and worlds, LDtk projects, scenes, images, sprites, atlases or tilesets";
  command.output_help = "A .png or .gif file, or a folder";
  command.make = [] { return std::make_unique<RenderJob>(); };
  return command;
}

}  // namespace scanloom
