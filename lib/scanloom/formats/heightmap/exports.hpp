#pragma once

// A heightmap as engines import it.

#include "scanloom/base/byte_io.hpp"
#include "scanloom/model/heightmap/mesh.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

// The RAW terrain of Unity and Unreal: little-endian 16-bit heights by rows, with no header.

/// `heights` is 16-bit grey.
void write_r16(RowSource& heights, const ByteSink& out);

// Binary glTF 2.0, little-endian: "glTF", 2 and the file's length, then two chunks of a length, a type and
// data.
//   JSON  one mesh of triangles with one matte material, padded with spaces to a multiple of 4
//   BIN   four vertices a quad (position and normal as 3 floats each, then linear RGBA at 16 bits),
//         then six 32-bit indices a quad

/// Streams a mesh of at least one quad, and within limits::mesh_triangles.
void write_glb(const QuadSource& mesh, const ByteSink& out);

}  // namespace scanloom
