#pragma once

#include <string_view>

namespace scanloom {

/// Whether a name matches a pattern of `*`, `?`, `[a-z]`, `[!a-z]`, `[[:digit:]]` and `\` escapes, with ASCII
/// letters in either case.
bool matches_glob(std::string_view pattern, std::string_view name);
/// The same for each part of a path, where `**` matches any number of folders.
bool matches_path_glob(std::string_view glob, std::string_view path);

}  // namespace scanloom
