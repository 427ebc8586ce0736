#pragma once

// A map as C89, which also compiles as C++. docs/map.md lists the names.

#include "scanloom/formats/map/map_formats.hpp"
#include "scanloom/model/map/cell_array.hpp"

namespace scanloom {

/// `BASE.h`, `BASE.LAYER.c` for each array, and `BASE.c` with the objects, tilesets and properties. The
/// identifiers are made from `name`.
std::vector<MapFormat::File> encode_map_source(const PlacedMap& placed, const std::vector<CellArray>& arrays,
                                               int cell_bits, const std::string& base, std::string_view name);

}  // namespace scanloom
