#pragma once

// JUnit XML, as CI servers read it: one <testsuite>, with a <testcase> for each file. One that differs has a
// <failure> and one that could not be read an <error>.

#include "scanloom/model/comparison.hpp"

namespace scanloom {

/// When the goldens were `updated`, a difference is no failure and goes to the case's <system-out>.
std::string encode_junit(const std::vector<Comparison>& results, bool updated);

}  // namespace scanloom
