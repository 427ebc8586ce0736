#include "scanloom/ops/sheet/read_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// A run of pixels along a row or a column.
struct TemplateWall {
  Point start;
  Point step;
  int length = 0;

  [[nodiscard]] Point at(int offset) const { return start + Point{step.x * offset, step.y * offset}; }
};

/// One axis of a tile, in offsets along its wall.
struct WallMarks {
  int first = 0;
  int length = 0;
  /// From `first`.
  int anchor = 0;
  std::vector<Point> anchors = {};
  std::vector<Point> strays = {};
};

/// A template's pixels by their meaning.
class KeyedPixels {
 public:
  explicit KeyedPixels(const Image& image) : image_(image) {
    for (int key = 0; key < template_keys; ++key) keys_.at(key) = color(key_pixel(key));
  }

  [[nodiscard]] Size size() const { return image_.size(); }
  [[nodiscard]] Point key_pixel(int key) const { return {image_.width() - 1, key}; }
  /// Editors store any colour under alpha 0, so all such pixels are one colour.
  [[nodiscard]] Rgba color(Point p) const {
    const Rgba found = image_.color_at(p);
    return found.a == 0 ? clear_color : found;
  }
  [[nodiscard]] std::optional<TemplateKey> key(Point p) const {
    const auto position = std::ranges::find(keys_, color(p)) - keys_.begin();
    return position < template_keys ? std::optional(static_cast<TemplateKey>(position)) : std::nullopt;
  }
  [[nodiscard]] TemplateWall top_edge() const { return {{0, 0}, {1, 0}, image_.width()}; }
  [[nodiscard]] TemplateWall left_edge() const { return {{0, 0}, {0, 1}, image_.height()}; }

 private:
  const Image& image_;
  std::array<Rgba, template_keys> keys_;
};

TemplateFault template_fault(std::vector<Point> pixels, std::string message, std::string hint) {
  std::string place = fmt::format("pixel ({},{})", pixels[0].x, pixels[0].y);
  return {std::move(pixels), std::move(place), std::move(message), std::move(hint)};
}

TemplateFault in_tile(size_t tile, TemplateFault fault) {
  fault.place = fmt::format("tile {}, {}", tile, fault.place);
  return fault;
}

TemplateFault not_a_template(std::vector<Point> pixels, const std::string& reason) {
  return template_fault(std::move(pixels), "not a template: " + reason,
                        "`scanloom template` makes one from tile images");
}

std::optional<TemplateFault> find_equal_keys(const KeyedPixels& pixels) {
  constexpr std::array<std::string_view, template_keys> names{"transparent", "frame", "outside anchor",
                                                              "extent", "inside anchor"};
  for (int key = 1; key < template_keys; ++key) {
    const Point pixel = pixels.key_pixel(key);
    const int first = static_cast<int>(pixels.key(pixel).value_or(TemplateKey::transparent));
    if (first == key) continue;
    return not_a_template({pixel, pixels.key_pixel(first)},
                          fmt::format("the five key colours down the last column must differ, but the {} and "
                                      "{} keys are both {}",
                                      names.at(first), names.at(key), color_text(pixels.color(pixel))));
  }
  return std::nullopt;
}

/// A few stray pixels are an artist's slips; a majority means that the edges are no walls.
std::optional<TemplateFault> find_foreign_edges(const KeyedPixels& pixels) {
  std::vector<Point> strays;
  int total = 0;
  for (const TemplateWall& edge : {pixels.top_edge(), pixels.left_edge()}) {
    total += edge.length;
    for (int offset = 0; offset < edge.length; ++offset) {
      if (!pixels.key(edge.at(offset))) strays.push_back(edge.at(offset));
    }
  }
  if (2 * std::ssize(strays) <= total) return std::nullopt;
  return template_fault({strays[0]},
                        fmt::format("not a template: {} of the {} pixels in the top row and left column are "
                                    "none of the five key colours down the last column",
                                    strays.size(), total),
                        "if it was one, it has been scaled or saved as JPEG since; `scanloom template` makes "
                        "one from tile images");
}

std::optional<TemplateFault> find_missing_origin(const KeyedPixels& pixels) {
  if (pixels.key({0, 0}) == TemplateKey::transparent) return std::nullopt;
  const std::string wanted = color_text(pixels.color(pixels.key_pixel(0)));
  return in_tile(0, template_fault({{0, 0}, pixels.key_pixel(0)},
                                   fmt::format("not a template, or a broken one: this corner is {}, but the "
                                               "transparent key at the top right is {}",
                                               color_text(pixels.color({0, 0})), wanted),
                                   "every corner has the transparent colour"));
}

std::vector<int> find_corners(const KeyedPixels& pixels, const TemplateWall& edge) {
  std::vector<int> corners;
  for (int offset = 0; offset < edge.length; ++offset) {
    if (pixels.key(edge.at(offset)) == TemplateKey::transparent) corners.push_back(offset);
  }
  return corners;
}

/// `tiles_apart` is the step in tile numbers from one cell along `edge` to the next.
std::optional<TemplateFault> find_touching_corners(const std::vector<int>& corners, const TemplateWall& edge,
                                                   size_t tiles_apart) {
  const auto pair = std::ranges::adjacent_find(corners, [](int a, int b) { return b == a + 1; });
  if (pair == corners.end()) return std::nullopt;
  return in_tile(
      (pair - corners.begin()) * tiles_apart,
      template_fault({edge.at(pair[1]), edge.at(pair[0])}, "two corners touch, which leaves the cell no room",
                     "walls are 1 pixel thick, and only their corners have the transparent colour"));
}

std::optional<TemplateFault> find_grid_fault(const KeyedPixels& pixels, const std::vector<int>& xs,
                                             const std::vector<int>& ys) {
  if (auto fault = find_foreign_edges(pixels)) return fault;
  if (auto fault = find_equal_keys(pixels)) return fault;
  if (auto fault = find_missing_origin(pixels)) return fault;
  if (ys.size() < 2) {
    return in_tile(0, template_fault({{0, pixels.size().h - 1}}, "no wall closes the first row of cells",
                                     "give the bottom-left corner the transparent colour"));
  }
  if (auto fault = find_touching_corners(xs, pixels.top_edge(), 1)) return fault;
  return find_touching_corners(ys, pixels.left_edge(), xs.size() - 1);
}

WallMarks read_wall(const KeyedPixels& pixels, const TemplateWall& wall) {
  WallMarks marks;
  std::optional<int> anchor;
  for (int offset = 0; offset < wall.length; ++offset) {
    const TemplateKey key = pixels.key(wall.at(offset)).value_or(TemplateKey::transparent);
    if (key == TemplateKey::transparent) marks.strays.push_back(wall.at(offset));
    if (key == TemplateKey::extent || key == TemplateKey::inner_anchor) {
      if (marks.length == 0) marks.first = offset;
      marks.length = offset - marks.first + 1;
    }
    if (key == TemplateKey::outer_anchor || key == TemplateKey::inner_anchor) {
      anchor = anchor.value_or(offset);
      marks.anchors.push_back(wall.at(offset));
    }
  }
  if (marks.length == 0) marks.length = wall.length;
  marks.anchor = anchor ? *anchor - marks.first : 0;
  return marks;
}

std::vector<TemplateFault> wall_warnings(const KeyedPixels& pixels, const TemplateWall& wall,
                                         const WallMarks& marks) {
  const std::string_view side = wall.step.x != 0 ? "top" : "left";
  std::vector<TemplateFault> warnings;
  if (!marks.strays.empty()) {
    const size_t others = marks.strays.size() - 1;
    warnings.push_back(template_fault(
        marks.strays,
        fmt::format("stray colour {} on the {} wall{}", color_text(pixels.color(marks.strays[0])), side,
                    others > 0 ? fmt::format(", and {} more after it", others) : ""),
        "it is read as frame; use the frame, extent or anchor colours"));
  }
  if (marks.anchors.empty()) {
    warnings.push_back(template_fault(
        {wall.at(marks.first)},
        fmt::format("no anchor on the {} wall, so the anchor's {} is 0", side, wall.step.x != 0 ? 'x' : 'y'),
        "give one pixel of the wall an anchor colour"));
  } else if (marks.anchors.size() > 1) {
    warnings.push_back(template_fault(
        {marks.anchors.begin() + 1, marks.anchors.end()}, fmt::format("a second anchor on the {} wall", side),
        fmt::format("the first, at ({},{}), is used", marks.anchors[0].x, marks.anchors[0].y)));
  }
  return warnings;
}

void read_template_cell(const KeyedPixels& pixels, Rect cell, TemplateReading& reading) {
  const auto read = [&](const TemplateWall& wall) {
    WallMarks marks = read_wall(pixels, wall);
    for (TemplateFault& fault : wall_warnings(pixels, wall, marks))
      reading.warnings.push_back(in_tile(reading.cells.size(), std::move(fault)));
    return marks;
  };
  const WallMarks x = read({{cell.x, cell.y - 1}, {1, 0}, cell.w});
  const WallMarks y = read({{cell.x - 1, cell.y}, {0, 1}, cell.h});
  reading.sheet.tiles.push_back(
      {{cell.x + x.first, cell.y + y.first, x.length, y.length}, {x.anchor, y.anchor}});
  reading.cells.push_back(cell);
}

/// A key with alpha 0 is given as its opaque colour, unless that would take pixels from the art.
Rgba transparent_key_color(const Image& image) {
  const Rgba key = image.color_at({image.width() - 1, 0});
  if (key.a != 0) return key;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    if (std::ranges::count(row, key.with_alpha(255)) > 0) return key;
  }
  return key.with_alpha(255);
}

}  // namespace

TemplateReading read_template(const Image& image) {
  TemplateReading reading;
  if (image.width() < 3 || image.height() < template_keys) {
    reading.error = not_a_template({{image.width() - 1, image.height() - 1}},
                                   fmt::format("{}x{} is too small for a cell and the five key pixels, which "
                                               "need 3x5",
                                               image.width(), image.height()));
    return reading;
  }
  const KeyedPixels pixels(image);
  const std::vector<int> xs = find_corners(pixels, pixels.top_edge());
  const std::vector<int> ys = find_corners(pixels, pixels.left_edge());
  reading.error = find_grid_fault(pixels, xs, ys);
  if (reading.error) return reading;

  limits::check((std::ssize(xs) - 1) * (std::ssize(ys) - 1), limits::frames, "tiles");
  reading.sheet.transparent = transparent_key_color(image);
  for (size_t row = 1; row < ys.size(); ++row) {
    for (size_t column = 1; column < xs.size(); ++column) {
      const Point corner{xs[column - 1] + 1, ys[row - 1] + 1};
      read_template_cell(pixels, Rect::at(corner, {xs[column] - corner.x, ys[row] - corner.y}), reading);
    }
  }
  if (ys.back() < image.height() - 1) {
    reading.warnings.push_back(
        template_fault({{0, image.height() - 1}},
                       fmt::format("no wall closes the rows below {}, so they are not read", ys.back()),
                       "give the bottom-left corner the transparent colour, or crop the picture"));
  }
  return reading;
}

}  // namespace scanloom
