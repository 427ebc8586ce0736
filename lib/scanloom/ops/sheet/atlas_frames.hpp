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
  /// It is one layer or slice of its file, so its tags always go under its name.
  bool is_part = false;
};

/// Every frame, named by its key, with a uniquely named tag for each of the sources' tags and each numbered
/// series, and their slices. A tag goes under its source's name with `full_names`, or else where its own is
/// taken. A series of bare numbers at the top is named `atlas_name`. Two frames with one key are an Error.
Sprite gather_atlas_frames(std::vector<AtlasSource> sources, const std::string& atlas_name, bool full_names,
                           Diagnostics& warnings);

/// Gives the frames one palette when they are all indexed and agree on it, and else makes them 8-bit RGBA.
void unify_frame_pixels(std::vector<Frame>& frames, Diagnostics& diagnostics);

}  // namespace scanloom
