#pragma once

// A map as C89, which also compiles as C++. docs/map.md lists the names.

#include "scanloom/model/map/cell_array.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

struct SourceFile {
  std::string path;
  std::string text;
};

/// `BASE.h`, `BASE.LAYER.c` for each array, and `BASE.c` with the objects, tilesets and properties. The
/// identifiers are made from `name`.
std::vector<SourceFile> encode_map_source(const PlacedMap& placed, const std::vector<CellArray>& arrays,
                                          int cell_bits, const std::string& base, std::string_view name);

}  // namespace scanloom
