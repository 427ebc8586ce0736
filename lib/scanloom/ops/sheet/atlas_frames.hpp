#pragma once

// From an atlas's input files to one list of frames.

#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

struct AtlasSource {
  /// For messages.
  std::string file;
  /// The path under the input folder, without the extension.
  std::string name;
  Sprite sprite;
};

/// Every frame, named by its key, with a uniquely named tag for each of the sources' tags and each numbered
/// series. A series of bare numbers at the top is named `atlas_name`. Two frames with one key are an Error.
Sprite gather_atlas_frames(std::vector<AtlasSource> sources, const std::string& atlas_name);

/// Gives the frames one palette when they are all indexed and agree on it, and else makes them 8-bit RGBA.
void unify_frame_pixels(std::vector<Frame>& frames, Diagnostics& diagnostics);

}  // namespace scanloom
