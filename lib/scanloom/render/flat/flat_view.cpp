#include "scanloom/render/flat/flat_view.hpp"

#include "scanloom/model/json_values.hpp"
#include "scanloom/model/painted_rows.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/render/flat/flat_palette.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

/// For an area that reaches past the screen, where nothing is drawn.
std::unique_ptr<RowSource> draw_screen_with_border(const DrawList& list, const Backdrop& backdrop,
                                                   Rect screen, Rect area) {
  return painted_rows({area.size(), PixelKind::rgba}, area.corner(), [=](Image& band, Point corner) {
    const Rect part = intersect(Rect::at(corner, band.size()), screen);
    if (!part.empty())
      paste(to_rgba(draw_rows(list, part, backdrop)->read_band(0)), band, part.corner() - corner);
  });
}

Timeline scrolling_timeline(const FlatTexture& texture, Size size) {
  return merge_timelines(periodic_timeline(size.w, texture.motion.velocity.x),
                         periodic_timeline(size.h, texture.motion.velocity.y));
}

class FlatView : public View {
 public:
  FlatView(FlatScene scene, FlatArt art) : stage_(std::move(scene), std::move(art)), palette_(stage_) {}

  [[nodiscard]] Rect bounds() const override { return stage_.screen(); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override {
    const Backdrop backdrop = palette_.backdrop_at(time, stage_.is_covered(time));
    if (bounds().contains(area)) return draw_rows(stage_.list_at(time), area, backdrop);
    return draw_screen_with_border(stage_.list_at(time), backdrop, bounds(), area);
  }

  [[nodiscard]] Timeline timeline() const override {
    const FlatScene& scene = stage_.scene();
    const FlatArt& art = stage_.art();
    Timeline all = palette_.timeline();
    for (const Clip& clip : art.clips) all = merge_timelines(all, frames_timeline(clip.durations()));
    if (art.map) all = merge_timelines(all, art.map->timeline());
    if (scene.texture) {
      const Size size = art.clips[scene.texture->clip].frames().front().image->size();
      all = merge_timelines(all, scrolling_timeline(*scene.texture, size));
    }
    all.moves |= scene.camera.motion.moves();
    for (const FlatSprite& sprite : scene.sprites) all.moves |= sprite.motion.moves();
    return all;
  }

  [[nodiscard]] Json report(int64_t time) const override {
    Json sprites = Json::array();
    for (size_t i = 0; i < stage_.scene().sprites.size(); ++i) {
      const FlatSprite& sprite = stage_.scene().sprites[i];
      Json entry = Json::object();
      if (!sprite.name.empty()) entry.add("name", sprite.name);
      entry.add("rect", to_json(stage_.sprite_box(i, time)));
      entry.add("frame", stage_.art().clips[sprite.clip].position_at(time));
      sprites.push(std::move(entry));
    }
    return Json::object(
        {{"camera", Json::object({{"at", to_json(stage_.camera_at(time))}})}, {"sprites", sprites}});
  }

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t time) const override {
    return explain_pixels(stage_.list_at(time), changed, corner);
  }

 private:
  FlatStage stage_;
  FlatPalette palette_;
};

}  // namespace

std::unique_ptr<View> flat_view(FlatScene scene, FlatArt art) {
  return std::make_unique<FlatView>(std::move(scene), std::move(art));
}

}  // namespace scanloom
