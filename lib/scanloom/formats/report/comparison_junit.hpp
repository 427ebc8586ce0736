#pragma once

#include <string>

#include "scanloom/model/comparison.hpp"

namespace scanloom {

/// A test case for each result. One that was accepted passes.
std::string encode_junit(const Review& review);

}  // namespace scanloom
