#include "scanloom/render/raycast/raycast_view.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "scanloom/model/json_values.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/render/raycast/raycast_frame.hpp"
#include "scanloom/render/timeline.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {
namespace {

// What a raycast frame says about itself, to `--json` and to `check`.

/// Six decimals say all that another engine can be held to.
Json reported_number(double value) {
  return std::isinf(value) ? Json() : Json(std::floor(value * 1e6 + 0.5) / 1e6);
}

/// The runs of screen columns, as [first, last], in which a sprite passes the depth test.
Json visible_column_runs(const RaycastFrame& frame, const BillboardPlace& place) {
  Json runs = Json::array();
  const Rect part = intersect(place.box, Rect::of(frame.world.scene.size));
  for (int x = part.x; x < part.right() && !place.dropped; ++x) {
    const int first = x;
    while (x < part.right() && frame.passes_depth_test(place, x)) ++x;
    if (x > first) runs.push(Json::array({first, x - 1}));
  }
  return runs;
}

Json billboard_report(const RaycastFrame& frame, const Billboard& sprite, int64_t time) {
  constexpr std::array<std::string_view, 4> reasons{"too-near", "behind", "too-small", "out-of-view"};
  const BillboardPlace place = place_billboard(frame.world.scene, frame.eye, sprite, time);
  Json report = Json::object();
  if (!sprite.name.empty()) report.add("name", sprite.name);
  report.add("distance", reported_number(place.distance));
  report.add("angle", reported_number(place.angle));
  report.add("depth", reported_number(place.depth));
  if (place.width > 0) {
    report.add("column", reported_number(place.column));
    report.add("size", Json::array({reported_number(place.width), reported_number(place.height)}));
    report.add("rect", to_json(place.box));
  }
  report.add("view", sprite.views.size() > 1 ? Json(place.view) : Json());
  report.add("frame", frame.world.clips[sprite.views[place.view]].position_at(time));
  report.add("visible", visible_column_runs(frame, place));
  report.add("dropped", place.dropped ? Json(reasons.at(static_cast<size_t>(*place.dropped))) : Json());
  return report;
}

/// How many changed pixels each part of a frame shows in.
struct RaycastTally {
  struct Wall {
    int64_t pixels = 0;
    Rect cells;
  };
  std::vector<int64_t> sprites;
  std::vector<Wall> walls;
  int64_t floor = 0;
  int64_t ceiling = 0;
};

void tally_raycast_pixel(const RaycastFrame& frame, Point p, RaycastTally& tally) {
  for (size_t i = frame.sprites.size(); i-- > 0;) {
    const RaycastFrame::Placed& sprite = frame.sprites[i];
    if (!sprite.place.box.contains(p) || !frame.passes_depth_test(sprite.place, p.x)) continue;
    const uint8_t alpha = billboard_strip(sprite, p.x).texel(p.y).a;
    if (alpha > 0) ++tally.sprites[i];
    if (alpha == 255) return;
  }
  const WallHit& hit = frame.columns[p.x].hit;
  if (p.y < hit.top || p.y >= hit.bottom) {
    ++(frame.is_floor_row(p.y) ? tally.floor : tally.ceiling);
    return;
  }
  RaycastTally::Wall& wall = tally.walls[hit.wall - 1];
  wall = {wall.pixels + 1, unite(wall.cells, Rect::at(hit.cell, {1, 1}))};
}

std::string wall_label(const WallKind& wall, Rect cells) {
  if (cells.size().area() == 1) return fmt::format("cell ({},{}), wall {}", cells.x, cells.y, wall.symbol);
  return fmt::format("cells ({},{}) to ({},{}), wall {}", cells.x, cells.y, cells.right() - 1,
                     cells.bottom() - 1, wall.symbol);
}

std::vector<Cause> causes_of_tally(const RaycastFrame& frame, const RaycastTally& tally, int64_t time) {
  const RaycastScene& scene = frame.world.scene;
  std::vector<Cause> causes;
  for (size_t i = 0; i < frame.sprites.size(); ++i) {
    const RaycastFrame::Placed& sprite = frame.sprites[i];
    causes.push_back({tally.sprites[i], sprite_label(sprite.position, scene.sprites[sprite.position].name),
                      sprite.art->file});
  }
  for (size_t i = 0; i < scene.walls.size(); ++i) {
    causes.push_back({tally.walls[i].pixels, wall_label(scene.walls[i], tally.walls[i].cells),
                      frame.world.clips[*scene.walls[i].clip].frame_at(time).file});
  }
  causes.push_back({tally.floor, "the floor", ""});
  causes.push_back({tally.ceiling, "the ceiling", ""});
  std::erase_if(causes, [](const Cause& cause) { return cause.pixels == 0; });
  std::ranges::stable_sort(causes, std::greater{}, &Cause::pixels);
  return causes;
}

/// The camera, every sprite's numbers, and the depth buffer, as in schemas/render-result.schema.json.
Json raycast_report(const RaycastFrame& frame, int64_t time) {
  Json sprites = Json::array();
  for (const Billboard& sprite : frame.world.scene.sprites)
    sprites.push(billboard_report(frame, sprite, time));
  Json depths = Json::array();
  for (const RaycastFrame::Column& column : frame.columns) depths.push(reported_number(column.hit.depth));
  const RaycastEye& eye = frame.eye;
  Json report = Json::object();
  report.add("camera",
             Json::object({{"at", Json::array({reported_number(eye.at.x), reported_number(eye.at.y)})},
                           {"angle", reported_number(eye.angle)},
                           {"step", reported_number(eye.step)},
                           {"plane", reported_number(eye.plane)}}));
  report.add("sprites", std::move(sprites));
  report.add("depths", std::move(depths));
  return report;
}

/// View::explain for one frame.
std::vector<Cause> explain_raycast(const RaycastFrame& frame, const Grid<uint8_t>& changed, Point corner,
                                   int64_t time) {
  RaycastTally tally{std::vector<int64_t>(frame.sprites.size()),
                     std::vector<RaycastTally::Wall>(frame.world.scene.walls.size())};
  const Rect area = intersect(Rect::at(corner, changed.size()), Rect::of(frame.world.scene.size));
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      if (changed[Point{x, y} - corner] != 0) tally_raycast_pixel(frame, {x, y}, tally);
    }
  }
  return causes_of_tally(frame, tally, time);
}

Timeline pose_timeline(const Pose& pose) {
  Timeline timeline = periodic_timeline(360, pose.turn);
  timeline.moves |= pose.motion.moves();
  return timeline;
}

class RaycastView : public View {
 public:
  explicit RaycastView(RaycastWorld world) : world_(std::move(world)) {}

  [[nodiscard]] Rect bounds() const override { return Rect::of(world_.scene.size); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override {
    const bool opaque = world_.scene.background.a == 255 && bounds().contains(area);
    return painted_rows(
        {area.size(), opaque ? PixelKind::rgb : PixelKind::rgba}, area.corner(),
        [frame = RaycastFrame(world_, time)](Image& band, Point corner) { frame.paint(band, corner); });
  }

  [[nodiscard]] Timeline timeline() const override {
    Timeline all = pose_timeline(world_.scene.camera);
    for (const Clip& clip : world_.clips) all = merge_timelines(all, frames_timeline(clip.durations()));
    for (const Billboard& sprite : world_.scene.sprites)
      all = merge_timelines(all, pose_timeline(sprite.pose));
    return all;
  }

  [[nodiscard]] Json report(int64_t time) const override { return raycast_report({world_, time}, time); }

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t time) const override {
    return explain_raycast({world_, time}, changed, corner, time);
  }

 private:
  RaycastWorld world_;
};

}  // namespace

std::unique_ptr<View> raycast_view(RaycastScene scene, std::vector<Clip> clips) {
  return std::make_unique<RaycastView>(raycast_world(std::move(scene), std::move(clips)));
}

}  // namespace scanloom
