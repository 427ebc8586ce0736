#pragma once

// How Tiled's files spell each enumeration, in the order of its values.

#include <string_view>
#include <vector>

namespace scanloom::tiled_names {

using Names = std::vector<std::string_view>;

/// A slide map is a staggered one with this property.
constexpr std::string_view projection_property = "scanloom.projection";

inline Names orientations() {
  return {"orthogonal", "isometric", "staggered", "staggered", "hexagonal"};
}

inline Names render_orders() {
  return {"right-down", "right-up", "left-down", "left-up"};
}

inline Names alignments() {
  return {"unspecified", "topleft", "top",        "topright", "left",
          "center",      "right",   "bottomleft", "bottom",   "bottomright"};
}

/// In JSON. XML's elements are the same, but for `layer`.
inline Names layer_types() {
  return {"tilelayer", "objectgroup", "imagelayer", "group"};
}

/// A box has no name in a file.
inline Names shapes() {
  return {"box", "point", "ellipse", "capsule", "polygon", "polyline", "text"};
}

/// Tiled's JSON gives no types for the members of a class, so we add them under this key, which Tiled skips.
constexpr const char* member_types = "scanloom.members";

inline Names wang_kinds() {
  return {"corner", "edge", "mixed"};
}

}  // namespace scanloom::tiled_names
