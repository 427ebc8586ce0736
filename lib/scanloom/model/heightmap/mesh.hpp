#pragma once

#include <array>
#include <functional>

#include "scanloom/model/color.hpp"
#include "scanloom/model/vector3.hpp"

namespace scanloom {

/// A flat, opaque face in a right-handed space with y up.
struct Quad {
  /// Anticlockwise, seen from the side that the normal points to.
  std::array<Vector3, 4> corners;
  Vector3 normal;
  Rgba color;
};

using QuadSink = std::function<void(const Quad&)>;
/// A mesh that is never held whole: each call passes the same quads to the sink.
using QuadSource = std::function<void(const QuadSink&)>;

}  // namespace scanloom
