#pragma once

#include <optional>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/heightmap/mesh.hpp"

namespace scanloom {

/// The faces of a heightmap's blocks that can be seen from above the ground, with neighbours of one colour
/// merged. The heightmap's x and y become x and z. With `resample` there are at most that many blocks a side,
/// widened to cover the same ground. A mesh of more than `most_triangles` is an Error that names a `resample`
/// that fits.
QuadSource block_mesh(Grid<Rgba> colors, double height_scale, std::optional<int> resample,
                      int64_t most_triangles);

}  // namespace scanloom
