#pragma once

#include <map>
#include <string>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

using FuzzTarget = void (*)(ByteView);

/// `fuzz_NAME` of each tests/fuzz/NAME.cpp. A target may throw Error and nothing else.
const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace scanloom
