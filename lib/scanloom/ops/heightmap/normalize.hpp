#pragma once

// Heights that use only a part of their format's range, as a survey in metres does.

#include <bitset>
#include <memory>
#include <optional>
#include <string>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// The 16-bit values that occur as red, green, blue or grey in pixels that are not transparent.
using SampleSet = std::bitset<UINT16_MAX + 1>;
SampleSet samples_in_use(const Image& image);

/// The picture at 16 bits, with its range stretched to the whole. A level one stays, with a warning.
std::unique_ptr<RowSource> normalized_rows(Image picture, Diagnostics& warnings);

/// For 16-bit samples that blocks, with their 8 bits of height, would make nearly flat. `option` is how the
/// user asks to normalize.
std::optional<std::string> few_levels_warning(const SampleSet& samples, std::string_view option);

}  // namespace scanloom
