#include "scanloom/model/json_values.hpp"

#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

int read_coordinate(const JsonField& field) {
  return field.integer(-limits::coordinate, limits::coordinate);
}

int read_length(const JsonField& field) {
  return field.integer(1, limits::coordinate);
}

}  // namespace

Point read_point(const JsonField& field) {
  const std::vector<JsonField> items = field.items(2);
  return {read_coordinate(items[0]), read_coordinate(items[1])};
}

Size read_size(const JsonField& field) {
  const std::vector<JsonField> items = field.items(2);
  return {read_length(items[0]), read_length(items[1])};
}

Rect read_rect(const JsonField& field) {
  const std::vector<JsonField> items = field.items(4);
  return {read_coordinate(items[0]), read_coordinate(items[1]), read_length(items[2]), read_length(items[3])};
}

Rgba read_color(const JsonField& field) {
  const std::optional<Rgba> color = field.is_text() ? parse_color(field.text()) : std::nullopt;
  if (!color) throw field.expected("a colour as #rrggbb or #rrggbbaa");
  return *color;
}

Json to_json(Point point) {
  return Json::array({point.x, point.y});
}

Json to_json(Size size) {
  return Json::array({size.w, size.h});
}

Json to_json(Rect rect) {
  return Json::array({rect.x, rect.y, rect.w, rect.h});
}

Json to_json(Rgba color) {
  return color_text(color);
}

}  // namespace scanloom
