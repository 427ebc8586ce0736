#include "scanloom/commands/render/render_shot.hpp"

#include <fmt/format.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/ops/visible_box.hpp"

namespace scanloom {
namespace {

constexpr int64_t one_second = 1000;

/// Chooses the moments of one subject's animation.
struct Sampler {
  Timeline timeline;
  bool map = false;
  const RenderOptions& options;
  const std::string& file;
  Diagnostics& diagnostics;

  [[nodiscard]] std::vector<Moment> over(int64_t length) const {
    std::vector<Moment> moments = sample_timeline(timeline, options.start, length, options.fps);
    // Tiled turns a tile's frame one millisecond after it is due.
    for (Moment& moment : moments) moment.time += map ? 1 : 0;
    return options.gif() ? gif_moments(moments) : moments;
  }

  [[nodiscard]] std::vector<Moment> first_second(std::string_view why) const {
    diagnostics.warn(
        fmt::format("{}: {}, so one second is shown; choose a length with --duration", file, why));
    return over(one_second);
  }

  [[nodiscard]] std::vector<Moment> as_asked() const {
    if (!options.animated()) return {{options.start, 0}};
    if (options.frame_count > 0) {
      const int64_t step = options.frame_duration.value_or(default_frame_duration);
      std::vector<Moment> moments(options.frame_count);
      for (int i = 0; i < options.frame_count; ++i) moments[i] = {options.start + i * step, step};
      return moments;
    }
    if (options.duration) return over(*options.duration);
    if (timeline.loop == 0)
      return timeline.moves ? first_second("the animation has no loop") : over(default_frame_duration);
    return is_within_frame_limit(timeline, options.start, timeline.loop, options.fps)
               ? over(timeline.loop)
               : first_second("the animation's loop has too many frames");
  }
};

Rect drawn_area(const RenderShot& shot, const std::optional<Rect>& region, Workers& workers) {
  Rect drawn;
  for (const Moment& moment : shot.moments) {
    const Rect reach = shot.view->reach(moment.time);
    const Rect searched = region ? intersect(*region, reach) : reach;
    if (searched.empty()) continue;
    limits::check_image_size(searched.w, searched.h, limits::rendered_pixels);
    drawn =
        unite(drawn, visible_box(*shot.view->draw(searched, moment.time), workers).moved(searched.corner()));
  }
  if (drawn.empty()) throw Error("nothing is drawn, so --fit leaves no picture");
  return drawn;
}

Rect shot_area(const RenderShot& shot, const RenderOptions& options, Workers& workers) {
  const Rect bounds = shot.view->bounds();
  if (options.fit) return drawn_area(shot, options.region, workers);
  if (!options.region) return bounds;
  const Rect region = *options.region;
  if (intersect(region, unite(bounds, shot.view->reach(options.start))).empty()) {
    throw Error(fmt::format("--region {},{},{},{} is outside the picture, which is {}x{}", region.x, region.y,
                            region.w, region.h, bounds.w, bounds.h));
  }
  return region;
}

Scale shot_scale(Size area, const MapGeometry* map, const RenderOptions& options) {
  if (options.size) {
    const double factor = std::min(1.0, static_cast<double>(*options.size) / std::max(area.w, area.h));
    return {factor, factor};
  }
  if (!options.tile_size) return {options.scale, options.scale};
  if (map == nullptr) throw Error("--tilesize needs a map").hint("use --scale or --size");
  const double side = *options.tile_size;
  return {side / map->projection.tile.w, side / map->projection.tile.h};
}

}  // namespace

RenderShot set_up_shot(Loader& loader, const RenderSubject& subject, const RenderOptions& options) {
  OpenedView opened = open_render_subject(loader, subject, options);
  RenderShot shot;
  shot.view = std::move(opened.view);
  if (!options.duration) shot.plays = opened.plays;
  const Sampler sampler{options.animated() ? shot.view->timeline() : Timeline{}, opened.map != nullptr,
                        options, subject.paths.front(), loader.diagnostics};
  const auto frame = [&](std::vector<Moment> moments) {
    shot.moments = std::move(moments);
    shot.area = shot_area(shot, options, loader.workers);
    limits::check_image_size(shot.area.w, shot.area.h, limits::rendered_pixels);
    shot.scale = shot_scale(shot.area.size(), opened.map, options);
  };
  frame(sampler.as_asked());
  if (options.gif() && !options.duration && !shot.fits_a_gif() && sampler.timeline.loop > one_second)
    frame(sampler.first_second("the animation's loop is too long for a GIF"));
  shot.grid = options.show_grid ? opened.map : nullptr;
  shot.background = options.background;
  return shot;
}

std::string series_frame_path(const RenderSubject& subject, const RenderOptions& options, size_t position) {
  if (options.frame_count > 0) return fmt::format("{}{}.png", without_extension(subject.output), position);
  return series_stem(without_extension(subject.output), static_cast<int>(position) + 1) + ".png";
}

}  // namespace scanloom
