#pragma once

// What flat and raycast scenes spell alike. docs/formats/scenes.md describes the keys.

#include <map>
#include <string>
#include <vector>

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/model/scene/motion.hpp"

namespace scanloom {

/// `[w, h]`, within the limits of a rendered picture.
Size read_screen_size(const JsonField& field);
/// `[x, y]`, which may have fractions.
RealPoint read_world_point(const JsonField& field);
/// An object's `at` and `velocity`, each [0, 0] when absent.
Motion read_motion(const JsonField& object);
/// A file's name, which is not empty.
const std::string& read_reference(const JsonField& field);

/// `keys` and those that say where art comes from.
std::vector<std::string_view> with_clip_keys(std::vector<std::string_view> keys);

/// Collects a scene's clips, each different one once.
class ClipTable {
 public:
  /// The position of the clip that a file's name, or an object's clip keys, describe.
  size_t add(const JsonField& field) { return add(field, field); }
  /// The same, taking from the object `owner` the clip keys that `field` does not have.
  size_t add(const JsonField& field, const JsonField& owner);
  std::vector<ClipSource> finish() { return std::move(sources_); }

 private:
  std::vector<ClipSource> sources_;
  std::map<std::string, size_t> positions_;
};

}  // namespace scanloom
