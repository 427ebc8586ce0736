#pragma once

#include <string>
#include <vector>

#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// Where one output argument of a step lets it write: anywhere in a folder, or a file and its companions.
/// Paths are absolute.
struct WriteArea {
  std::string folder;
  /// Empty when the argument is the folder.
  std::string file;

  /// Whether the step is expected to write `place`: `title.png` stands for `title.json` and `title2.png` too.
  [[nodiscard]] bool expects(const std::string& place) const;
  /// Whether the step could change `place` or anything below it. Frames may be written under their own names.
  [[nodiscard]] bool may_change(const std::string& place) const;
};

/// The areas of output arguments, as they are spelled and where they lead.
std::vector<WriteArea> write_areas(const Disk& disk, const std::vector<std::string>& arguments);

}  // namespace scanloom
