#include "scanloom/render/labels/misfit_preview.hpp"

#include "scanloom/render/labels/preview_canvas.hpp"

namespace scanloom {

Image draw_misfit_preview(const std::vector<MarkedPicture>& pictures) {
  constexpr int row_width = 512;
  constexpr int gap = 4;
  std::vector<Point> corners;
  Rect whole;
  Point next;
  bool any_marks = false;
  for (const MarkedPicture& picture : pictures) {
    if (next.x > 0 && next.x + picture.image.width() > row_width) next = {0, whole.bottom() + gap};
    whole = unite(whole, Rect::at(corners.emplace_back(next), picture.image.size()));
    next.x += picture.image.width() + gap;
    any_marks = any_marks || !picture.marks.empty();
  }
  PreviewCanvas canvas(whole.size(), whole.size().area() > 1 << 22 ? 1 : preview_scale(whole.size()));
  for (size_t i = 0; i < pictures.size(); ++i) {
    const MarkedPicture& picture = pictures[i];
    const auto paint = [&](Rect area, uint8_t strength) {
      canvas.paint(area.moved(corners[i]), [&](Point p) {
        const Point own = p - corners[i];
        const Rgba under = (own.x / 4 + own.y / 4) % 2 == 0 ? preview_light_check : preview_dark_check;
        return over_opaque(over_opaque(picture.image.rgba_row(own.y)[own.x], under).with_alpha(strength),
                           preview_paper);
      });
    };
    paint(Rect::of(picture.image.size()), any_marks ? 96 : 255);
    for (const Rect mark : picture.marks) paint(mark, 255);
    for (const Rect mark : picture.marks)
      canvas.outline(canvas.enlarged(mark.moved(corners[i])), preview_error);
  }
  return canvas.finish();
}

}  // namespace scanloom
