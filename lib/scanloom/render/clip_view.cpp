#include "scanloom/render/clip_view.hpp"

#include "scanloom/model/pixels.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {
namespace {

Rect box_around_anchor(const ClipFrame& frame) {
  return Rect::at(Point{} - frame.anchor.value_or(Point{}), frame.image->size());
}

/// The picture's own kind of pixels, unless a clear border is needed and that kind cannot hold one.
ImageLayout layout_with_border(const Image& image, Size size, bool has_border) {
  const bool holds_clear =
      image.indexed() ? image.palette().transparent_index().has_value() : image.layout().channels() % 2 == 0;
  return !has_border || holds_clear ? image.layout().resized(size) : ImageLayout{size, PixelKind::rgba};
}

void paint_bare_frame(const Image& image, Image& band, Point corner) {
  if (const std::optional<int> clear = band.palette().transparent_index()) {
    std::ranges::fill(band.bytes(), static_cast<uint8_t>(*clear));
  }
  if (band.kind() == image.kind()) return paste(image, band, Point{} - corner);
  const Rect part = intersect(Rect::at(corner, band.size()), Rect::of(image.size()));
  if (!part.empty()) paste(to_rgba(crop(image, part)), band, part.corner() - corner);
}

class ClipView : public View {
 public:
  explicit ClipView(Clip clip) : clip_(std::move(clip)) {
    for (const ClipFrame& frame : clip_.frames()) extent_ = unite(extent_, box_around_anchor(frame));
  }

  [[nodiscard]] Rect bounds() const override { return Rect::of(extent_.size()); }
  [[nodiscard]] Timeline timeline() const override { return frames_timeline(clip_.durations()); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override {
    const ClipFrame& frame = clip_.frame_at(time);
    const Rect box = box_around_anchor(frame).moved(Point{} - extent_.corner());
    return painted_rows(
        layout_with_border(*frame.image, area.size(), !box.contains(area)), area.corner() - box.corner(),
        [&frame](Image& band, Point corner) { paint_bare_frame(*frame.image, band, corner); });
  }

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point /*corner*/,
                                           int64_t time) const override {
    const size_t position = clip_.position_at(time);
    return {{changed.size().area() - std::ranges::count(changed.cells(), 0),
             clip_.frames().size() == 1 ? "the image" : "frame " + std::to_string(position),
             clip_.frames()[position].file}};
  }

 private:
  Clip clip_;
  /// Around the anchor.
  Rect extent_;
};

}  // namespace

std::unique_ptr<View> clip_view(Clip clip) {
  return std::make_unique<ClipView>(std::move(clip));
}

}  // namespace scanloom
