#pragma once

// One entry of the `results` that `diff --json` and `check --json` print:
//
//   { "name", "status", "pixels", "box": [x, y, w, h], "first": [x, y], "frames", "findings", "why" }
//
// The last four are left out when they have nothing to say.

#include "scanloom/base/json.hpp"
#include "scanloom/model/comparison.hpp"

namespace scanloom {

Json encode_comparison(const Comparison& comparison);
Comparison decode_comparison(const Json& document);

}  // namespace scanloom
