#pragma once

#include "scanloom/render/blocks/block_field.hpp"

namespace scanloom {

/// How bright the face is that a ray meets, from 0 to 1 for a top.
double face_light(const Ray& ray, const RayHit& hit);

/// The same for a block, whose sides also darken towards their foot. With `shadows`, blocks shade each other.
double block_light(const BlockField& field, const Ray& ray, const BlockHit& hit, bool shadows);

}  // namespace scanloom
