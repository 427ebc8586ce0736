#pragma once

// Heights that use only a part of their format's range, as a survey in metres does.

#include <memory>
#include <optional>
#include <string>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// The lowest and the highest red, green, blue or grey of the pixels that are not transparent, at 16 bits.
struct SampleRange {
  int lowest = UINT16_MAX;
  int highest = 0;

  static SampleRange of(const Image& image);
  void add(SampleRange other);
};

/// The picture at 16 bits, with its range stretched to the whole. A level one stays, with a warning.
std::unique_ptr<RowSource> normalized_rows(Image picture, Diagnostics& warnings);

/// For 16-bit samples that blocks, with their 8 bits of height, would make nearly flat.
std::optional<std::string> few_levels_warning(SampleRange range);

}  // namespace scanloom
