#pragma once

// How our JSON files spell the plain values. Numbers are held to limits::coordinate.

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// `[x, y]`
Point read_point(const JsonField& field);
/// `[w, h]`, both from 1.
Size read_size(const JsonField& field);
/// `[x, y, w, h]`, with the size from 1.
Rect read_rect(const JsonField& field);
/// `"#rrggbb"` or `"#rrggbbaa"`
Rgba read_color(const JsonField& field);

Json to_json(Point point);
Json to_json(Size size);
Json to_json(Rect rect);
Json to_json(Rgba color);

}  // namespace scanloom
