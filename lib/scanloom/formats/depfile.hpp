#pragma once

#include <string>
#include <vector>

namespace scanloom {

/// A rule that Make and Ninja read alike, and an empty rule for each source so that deleting one does not
/// stop Make. A name that the syntax cannot hold is an Error.
std::string encode_depfile(const std::vector<std::string>& targets, const std::vector<std::string>& sources);

}  // namespace scanloom
