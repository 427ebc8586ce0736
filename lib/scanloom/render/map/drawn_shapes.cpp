// What editors show and games do not: Tiled's shapes and LDtk's entities, as runs of pixels.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/trigonometry.hpp"
#include "scanloom/render/map/drawn_layer.hpp"
#include "scanloom/render/map/rect_index.hpp"

namespace scanloom {
namespace {

using Corners = std::vector<RealPoint>;

/// A box whose corners are rounded by `radius`: an ellipse when that is half its size.
Corners rounded_box(RealPoint size, RealPoint radius) {
  constexpr int steps = 16;
  Corners corners;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const RealPoint centre{quarter == 0 || quarter == 3 ? size.x - radius.x : radius.x,
                           quarter < 2 ? size.y - radius.y : radius.y};
    for (int step = 0; step <= steps; ++step) {
      const double degrees = 90.0 * quarter + 90.0 * step / steps;
      corners.push_back(centre + RealPoint{radius.x * cos_degrees(degrees), radius.y * sin_degrees(degrees)});
    }
  }
  return corners;
}

/// From the object's position, in object space. None for what has no extent.
Corners shape_corners(const MapObject& object) {
  const RealPoint size = object.size.value_or(RealPoint{});
  if (object.shape == Shape::polygon || object.shape == Shape::polyline)
    return object.details ? object.details->points : Corners{};
  if (object.shape == Shape::point || size == RealPoint{}) return {};
  if (object.shape == Shape::ellipse) return rounded_box(size, {size.x / 2, size.y / 2});
  if (object.shape == Shape::capsule)
    return rounded_box(size, {std::min(size.x, size.y) / 2, std::min(size.x, size.y) / 2});
  return {{0, 0}, {size.x, 0}, size, {0, size.y}};
}

/// A point is a small diamond.
Corners corners_on_screen(const MapObject& object, const Projection& projection, RealPoint shift) {
  constexpr double point_reach = 3.5;
  const RealPoint pivot = object_to_pixel(projection, object.at);
  Corners corners = shape_corners(object);
  for (RealPoint& corner : corners)
    corner = turned_by(object_to_pixel(projection, object.at + corner) - pivot, object.rotation.value_or(0));
  if (corners.empty()) corners = {{0, -point_reach}, {point_reach, 0}, {0, point_reach}, {-point_reach, 0}};
  for (RealPoint& corner : corners) corner = corner + pivot + shift;
  return corners;
}

int pixel_holding(double position) {
  return nearest_pixel({position - 0.5, 0}).x;
}

/// Pulls the right and bottom edges inside the last pixels, and returns the pixels around the corners.
Rect fit_to_pixels(Corners& corners) {
  constexpr double hair = 1.0 / 256;
  const RealPoint least{std::ranges::min(corners, {}, &RealPoint::x).x,
                        std::ranges::min(corners, {}, &RealPoint::y).y};
  const RealPoint most{std::max(least.x, std::ranges::max(corners, {}, &RealPoint::x).x - hair),
                       std::max(least.y, std::ranges::max(corners, {}, &RealPoint::y).y - hair)};
  for (RealPoint& corner : corners) corner = {std::min(corner.x, most.x), std::min(corner.y, most.y)};
  const Point first{pixel_holding(least.x), pixel_holding(least.y)};
  return {first.x, first.y, pixel_holding(most.x) - first.x + 1, pixel_holding(most.y) - first.y + 1};
}

/// Objects of one type look alike, where neither they nor their layer have a colour.
Rgba shape_color(const MapObject& object, const Layer& layer) {
  constexpr std::array<Rgba, 6> colors{
      {{255, 255, 255}, {255, 214, 64}, {64, 224, 255}, {255, 96, 208}, {128, 255, 96}, {255, 128, 64}}};
  if (object.details && object.details->color) return *object.details->color;
  const auto add = [](size_t sum, unsigned char letter) { return sum + letter; };
  return layer.color.value_or(
      colors.at(std::accumulate(object.type.begin(), object.type.end(), size_t{0}, add) % colors.size()));
}

class DrawnShapes : public DrawnLayer {
 public:
  DrawnShapes(const ResolvedLayer& flat, const MapGeometry& map_geometry, MapArt& art)
      : DrawnLayer(flat, map_geometry) {
    std::vector<Rect> boxes;
    for (const MapObject& object : flat.layer->objects) {
      if ((object.gid & gid_id_mask) != 0 || !object.visible.value_or(true)) continue;
      Outline& outline = outlines_.emplace_back(Outline{
          corners_on_screen(object, map_geometry.projection, to_real(map_geometry.origin) + flat.offset),
          object.shape != Shape::polyline,
          {&art.shared().solid(shape_color(object, *flat.layer))}});
      apply_layer_style(outline.pen, object.opacity.value_or(1));
      if (const std::string_view label = label_of(object); !label.empty()) outline.pen.label = label;
      if (object.details && !object.details->icon_area.empty()) add_icon(object, art, outline);
      boxes.push_back(fit_to_pixels(outline.corners));
    }
    index_ = RectIndex(std::move(boxes));
  }

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    for (const uint32_t position : index_.in_rows_of(area)) {
      const Outline& outline = outlines_[position];
      const Rect seen = intersect(index_.box(position), area);
      if (outline.icon) items.push_back(*outline.icon);
      for (int y = seen.y; y < seen.bottom(); ++y) add_row(outline, {seen.x, y, seen.w, 1}, items);
    }
  }

  [[nodiscard]] Rect reach() const override { return index_.reach(); }
  [[nodiscard]] bool mixes_colors() const override { return !outlines_.empty(); }

 private:
  struct Outline {
    Corners corners;
    bool closed;
    DrawItem pen;
    std::optional<DrawItem> icon = {};
  };

  /// An entity's picture, as large as fits its box.
  static void add_icon(const MapObject& object, MapArt& art, Outline& outline) {
    const Texture& texture = art.texture(object.details->icon, object.details->icon_area);
    outline.icon = place_tile(texture, {.name = "", .keeps_aspect = true},
                              {outline.corners.front(), object.size.value_or(RealPoint{})});
    outline.icon->opacity = outline.pen.opacity;
    outline.icon->label = outline.pen.label;
  }

  /// The inside is tinted, and each edge marks the pixels that it passes through.
  static void add_row(const Outline& outline, Rect row, std::vector<DrawItem>& items) {
    const auto span = [&](int first, int end) { return intersect({first, row.y, end - first, 1}, row); };
    const double middle = row.y + 0.5;
    std::vector<double> crossings;
    std::vector<Rect> strokes;
    for (size_t i = outline.closed ? 0 : 1; i < outline.corners.size(); ++i) {
      RealPoint top = outline.corners[(i > 0 ? i : outline.corners.size()) - 1];
      RealPoint bottom = outline.corners[i];
      if (top.y > bottom.y) std::swap(top, bottom);
      if (bottom.y < row.y || top.y >= row.bottom()) continue;
      const auto x_at = [&](double y, double level_x) {
        return top.y == bottom.y ? level_x
                                 : top.x + (bottom.x - top.x) * (std::clamp(y, top.y, bottom.y) - top.y) /
                                               (bottom.y - top.y);
      };
      if (top.y <= middle && bottom.y > middle) crossings.push_back(x_at(middle, 0));
      const std::array ends{pixel_holding(x_at(row.y, top.x)), pixel_holding(x_at(row.y + 0.999, bottom.x))};
      strokes.push_back(span(std::ranges::min(ends), std::ranges::max(ends) + 1));
    }
    std::ranges::sort(crossings);
    DrawItem tint = outline.pen;
    tint.opacity /= 4;
    for (size_t i = 1; outline.closed && !outline.icon && i < crossings.size(); i += 2)
      add_fill(tint, span(pixel_holding(crossings[i - 1] + 0.5), pixel_holding(crossings[i] + 0.5)), items);
    for (const Rect stroke : strokes) add_fill(outline.pen, stroke, items);
  }

  std::vector<Outline> outlines_;
  RectIndex index_;
};

}  // namespace

std::unique_ptr<DrawnLayer> drawn_shapes(const ResolvedLayer& flat, const MapGeometry& frame, MapArt& art) {
  return std::make_unique<DrawnShapes>(flat, frame, art);
}

}  // namespace scanloom
