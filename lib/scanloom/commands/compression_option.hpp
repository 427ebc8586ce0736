#pragma once

#include "scanloom/formats/compression.hpp"
#include "scanloom/jobs/options.hpp"

namespace scanloom {

/// Declares `--compression fast|small`, which every command that writes PNG has.
inline void declare_compression(Options& options, Compression& target) {
  options.choice("compression", target, {"fast", "small"},
                 "Write PNG quickly (fast, the default), or as small as can be for shipping");
}

}  // namespace scanloom
