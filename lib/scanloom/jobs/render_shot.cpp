#include "scanloom/jobs/render_shot.hpp"

#include <fmt/core.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/model/clip.hpp"
#include "scanloom/ops/visible_box.hpp"
#include "scanloom/render/backdrop.hpp"
#include "scanloom/render/cell_grid.hpp"

namespace scanloom {
namespace {

int64_t whole_loop_length(const Timeline& timeline, const std::string& file, Diagnostics& diagnostics) {
  constexpr int64_t endless_sample = 1000;
  if (timeline.loop > 0) return timeline.loop;
  if (!timeline.moves) return default_frame_duration;
  diagnostics.warn(file +
                   ": the animation has no loop, so one second is shown; choose a length with --duration");
  return endless_sample;
}

std::vector<Moment> shot_moments(const OpenedView& opened, const RenderOptions& options,
                                 const std::string& file, Diagnostics& diagnostics) {
  if (!options.animated()) return {{options.start, 0}};
  const Timeline timeline = opened.view->timeline();
  const int64_t length =
      options.duration ? *options.duration : whole_loop_length(timeline, file, diagnostics);
  std::vector<Moment> moments = sample_timeline(timeline, options.start, length, options.fps);
  if (opened.map != nullptr) {
    // Tiled turns a tile's frame one millisecond after it is due.
    for (Moment& moment : moments) ++moment.time;
  }
  return options.gif() ? gif_moments(moments) : moments;
}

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

Scale shot_scale(Size area, const MapFrame* map, const RenderOptions& options) {
  if (options.size) {
    // As in tmxrasterizer, the margins that layer offsets add to a whole map do not count.
    if (map != nullptr && !options.fit && !options.region) area = map->grid;
    const double factor = std::min(1.0, static_cast<double>(*options.size) / std::max(area.w, area.h));
    return {factor, factor};
  }
  if (!options.tile_size) return {options.scale, options.scale};
  if (map == nullptr) throw Error("--tilesize needs a map").hint("use --scale or --size");
  const double side = *options.tile_size;
  return {side / map->projection.tile.w, side / map->projection.tile.h};
}

/// Along one axis, the view's pixel under each pixel of a frame.
std::vector<int> view_samples(int start, int length, int scaled_length, double factor) {
  std::vector<int> samples = nearest_samples(length, scaled_length, factor);
  for (int& sample : samples) sample += start;
  return samples;
}

}  // namespace

std::unique_ptr<RowSource> RenderShot::frame_rows(const Moment& moment) const {
  std::unique_ptr<RowSource> rows = view->draw(area, moment.time);
  if (background) rows = over_backdrop(std::move(rows), *background);
  rows = scale_rows(std::move(rows), scale);
  if (grid == nullptr) return rows;
  return with_cell_grid(std::move(rows), *grid, view_samples(area.x, area.w, frame_size().w, scale.x),
                        view_samples(area.y, area.h, frame_size().h, scale.y));
}

RenderShot set_up_shot(Loader& loader, const RenderSubject& subject, const RenderOptions& options) {
  OpenedView opened = open_render_subject(loader, subject, options);
  RenderShot shot;
  shot.moments = shot_moments(opened, options, subject.paths.front(), loader.diagnostics);
  shot.view = std::move(opened.view);
  shot.area = shot_area(shot, options, loader.workers);
  limits::check_image_size(shot.area.w, shot.area.h, limits::rendered_pixels);
  shot.scale = shot_scale(shot.area.size(), opened.map, options);
  shot.grid = options.show_grid ? opened.map : nullptr;
  shot.background = options.background;
  return shot;
}

std::string series_frame_path(const RenderSubject& subject, size_t position) {
  return series_stem(without_extension(subject.output), static_cast<int>(position) + 1) + ".png";
}

}  // namespace scanloom
