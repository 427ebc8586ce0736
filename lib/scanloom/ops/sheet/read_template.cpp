#include "scanloom/ops/sheet/read_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/grid.hpp"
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

/// A template's pixels by their meaning. Of the picture it keeps only the rows and columns that start with a
/// corner, and the keys' column.
class KeyedPixels {
 public:
  KeyedPixels(RowSource& source, Workers& workers)
      : size_(source.layout().size), slot_of_column_(size_.w), rows_(size_.h) {
    const Image first = source.read_band(0);
    stored_transparent_ = first.color_at(key_pixel(0));
    for (int key = 0; key < template_keys; ++key) keys_.at(key) = seen_as(first.color_at(key_pixel(key)));
    std::vector<int> kept;
    for (int x = 0; x < size_.w; ++x) {
      slot_of_column_[x] = static_cast<int>(kept.size());
      if (x == 0 || seen_as(first.color_at({x, 0})) == keys_[0]) kept.push_back(x);
    }
    columns_ = Grid<Rgba>({static_cast<int>(kept.size()), size_.h});
    workers.for_each(band_count(size_), [&](size_t band) {
      keep_walls(band == 0 ? first : source.read_band(static_cast<int>(band)),
                 static_cast<int>(band) * band_rows, kept);
    });
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Point key_pixel(int key) const { return {size_.w - 1, key}; }
  /// Of a pixel on a wall or a key.
  [[nodiscard]] Rgba color(Point p) const {
    return seen_as(rows_[p.y].empty() ? columns_[{slot_of_column_[p.x], p.y}] : rows_[p.y][p.x]);
  }
  /// A key with alpha 0 is given as its opaque colour, unless that would take pixels from the art.
  [[nodiscard]] Rgba transparent_color() const {
    return stored_transparent_.a != 0 || art_has_key_ ? stored_transparent_
                                                      : stored_transparent_.with_alpha(255);
  }
  [[nodiscard]] std::optional<TemplateKey> key(Point p) const {
    const auto position = std::ranges::find(keys_, color(p)) - keys_.begin();
    return position < template_keys ? std::optional(static_cast<TemplateKey>(position)) : std::nullopt;
  }
  [[nodiscard]] TemplateWall top_edge() const { return {{0, 0}, {1, 0}, size_.w}; }
  [[nodiscard]] TemplateWall left_edge() const { return {{0, 0}, {0, 1}, size_.h}; }

 private:
  /// Editors store any colour under alpha 0, so all such pixels are one colour.
  static Rgba seen_as(Rgba stored) { return stored.a == 0 ? clear_color : stored; }

  void keep_walls(const Image& band, int top, const std::vector<int>& columns) {
    std::vector<Rgba> row(size_.w);
    for (int y = top; y < top + band.height(); ++y) {
      pixels_to_rgba(band.layout(), band.row(y - top), row);
      std::ranges::transform(columns, columns_.row(y).begin(), [&](int x) { return row[x]; });
      if (y == 0 || seen_as(row[0]) == keys_[0]) rows_[y] = row;
      if (stored_transparent_.a == 0 && std::ranges::count(row, stored_transparent_.with_alpha(255)) > 0)
        art_has_key_ = true;
    }
  }

  Size size_;
  std::array<Rgba, template_keys> keys_;
  Rgba stored_transparent_;
  std::atomic<bool> art_has_key_ = false;
  std::vector<int> slot_of_column_;
  Grid<Rgba> columns_;
  /// Empty for a row that is no wall.
  std::vector<std::vector<Rgba>> rows_;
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

}  // namespace

TemplateReading read_template(RowSource& rows, Workers& workers) {
  const Size size = rows.layout().size;
  limits::check_image_size(size.w, size.h);
  TemplateReading reading;
  if (size.w < 3 || size.h < template_keys) {
    reading.error = not_a_template({{size.w - 1, size.h - 1}},
                                   fmt::format("{}x{} is too small for a cell and the five key pixels, which "
                                               "need 3x5",
                                               size.w, size.h));
    return reading;
  }
  const KeyedPixels pixels(rows, workers);
  const std::vector<int> xs = find_corners(pixels, pixels.top_edge());
  const std::vector<int> ys = find_corners(pixels, pixels.left_edge());
  reading.error = find_grid_fault(pixels, xs, ys);
  if (reading.error) return reading;

  limits::check((std::ssize(xs) - 1) * (std::ssize(ys) - 1), limits::frames, "tiles");
  reading.sheet.transparent = pixels.transparent_color();
  for (size_t row = 1; row < ys.size(); ++row) {
    for (size_t column = 1; column < xs.size(); ++column) {
      const Point corner{xs[column - 1] + 1, ys[row - 1] + 1};
      read_template_cell(pixels, Rect::at(corner, {xs[column] - corner.x, ys[row] - corner.y}), reading);
    }
  }
  if (ys.back() < size.h - 1) {
    reading.warnings.push_back(template_fault(
        {{0, size.h - 1}}, fmt::format("no wall closes the rows below {}, so they are not read", ys.back()),
        "give the bottom-left corner the transparent colour, or crop the picture"));
  }
  return reading;
}

TemplateReading read_template(const Image& image) {
  Workers alone;
  return read_template(
      *rows_from(image.layout(), [&](int band) { return crop(image, band_area(image.size(), band)); }),
      alone);
}

}  // namespace scanloom
