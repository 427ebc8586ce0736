#pragma once

#include <memory>

#include "scanloom/model/scene/clip.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// A bare image or sprite, in its own kind of pixels. Frames line up by their anchors, in the smallest
/// picture that holds them all.
std::unique_ptr<View> clip_view(Clip clip);

}  // namespace scanloom
