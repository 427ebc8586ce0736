#include "scanloom/render/raycast/raycast_view.hpp"

#include "scanloom/model/painted_rows.hpp"
#include "scanloom/render/raycast/raycast_report.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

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
