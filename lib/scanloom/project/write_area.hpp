#pragma once

#include <string>
#include <vector>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// Where one output argument of a step lets it write: anywhere in a folder, or a file and its companions.
/// Paths are absolute.
struct WriteArea {
  std::string folder;
  /// Empty when the argument is the folder.
  std::string file;
  std::string caseless_folder = without_case(folder);
  std::string caseless_stem = without_case(without_extension(file));

  /// Whether the step is expected to write `place`: `title.png` stands for `title.json` and `title2.png` too.
  [[nodiscard]] bool expects(const std::string& place) const;
  /// Whether the step could change a place or anything below it. Frames may be written under their own names.
  /// The place comes through without_case(), since the disk may ignore case and to wait in vain does no harm.
  [[nodiscard]] bool may_change(const std::string& caseless_place) const;
};

/// The areas of output arguments, as they are spelled and where they lead.
std::vector<WriteArea> write_areas(const Disk& disk, const std::vector<std::string>& arguments);

}  // namespace scanloom
