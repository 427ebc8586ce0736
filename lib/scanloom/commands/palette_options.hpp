#pragma once

// The options that the commands about palettes share.

#include <optional>

#include "scanloom/jobs/options.hpp"
#include "scanloom/ops/palette/nearest_entry.hpp"
#include "scanloom/ops/palette/transparent_index.hpp"

namespace scanloom {

/// `--pal-bits 6|8`
void declare_pal_bits(Options& options, int& target);
/// `--reserve 0,240-255`
void declare_reserve(Options& options, SlotSet& target);
/// `--transparent INDEX|COLOR`
void declare_transparent(Options& options, std::optional<TransparentKey>& target);

}  // namespace scanloom
