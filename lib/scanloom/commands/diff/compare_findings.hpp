#pragma once

// Puts the differences between two files into words.

#include "scanloom/load/compared_files.hpp"
#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

/// The differences that no tolerance forgives: size, number of frames or entries, and timing.
std::vector<std::string> shape_findings(const ComparedFile& expected, const ComparedFile& actual);

/// `frames` are those of an animation that have changes. Without `has_colors`, only indices were compared.
std::vector<std::string> pixel_findings(const PixelChanges& changes, const std::vector<int>& frames,
                                        bool has_colors);
std::string entry_finding(const PixelChanges& changes);

}  // namespace scanloom
