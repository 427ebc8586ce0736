#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scanloom/commands/render/render_subject.hpp"
#include "scanloom/model/scale.hpp"
#include "scanloom/render/shot.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {

RenderShot set_up_shot(Loader& loader, const RenderSubject& subject, const RenderOptions& options);

/// Where frame `position` of a `--series` or of `--frames` goes.
std::string series_frame_path(const RenderSubject& subject, const RenderOptions& options, size_t position);

}  // namespace scanloom
