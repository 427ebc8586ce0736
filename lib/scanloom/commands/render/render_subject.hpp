#pragma once

// From the inputs of `render` to views.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/commands/render/render_options.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// What one output shows.
struct RenderSubject {
  /// One file, or the files of a sprite series.
  std::vector<std::string> paths;
  /// The output, which a series numbers.
  std::string output;
};

/// A subject for each input, except that an animation joins images: all of them when `output` names a file,
/// and each numbered series when it is a folder.
std::vector<RenderSubject> list_render_subjects(Files& files, const std::vector<std::string>& inputs,
                                                const std::string& output, const RenderOptions& options);

struct OpenedView {
  std::unique_ptr<View> view;
  /// Set for a map alone. It points into `view`.
  const MapGeometry* map = nullptr;
  /// As Sprite::plays.
  int plays = 0;
};

/// Opens a map, a scene or a sprite, whichever the content is.
OpenedView open_render_subject(Loader& loader, const RenderSubject& subject, const RenderOptions& options);

}  // namespace scanloom
