#pragma once

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/sheet/sprite_part.hpp"

namespace scanloom {

/// A part for each slice of each part, or for those that are named. Its frames are the slice's pixels,
/// anchored on its pivot, and blank where it is hidden. It keeps the tags, and that one slice at (0,0). No
/// slice to cut is an Error.
std::vector<SpritePart> cut_slices(const std::vector<SpritePart>& parts,
                                   const std::vector<std::string>& names);

/// Replaces what a file's name cannot hold, and numbers a name that is taken, with a warning. A whole file's
/// part keeps its empty name.
void name_parts_as_files(std::vector<SpritePart>& parts, Diagnostics& warnings);

}  // namespace scanloom
