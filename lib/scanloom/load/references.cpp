#include "scanloom/load/references.hpp"

#include <fmt/format.h>

#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

bool is_windows_absolute(std::string_view path) {
  return path.starts_with("\\\\") ||
         (path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

}  // namespace

std::string existing_reference(Files& files, std::string_view what, const std::string& reference,
                               const std::string& from) {
  std::string path = files.resolve(from, reference);
  if (files.is_file(path)) return path;
  if (is_windows_absolute(reference)) {
    throw Error(fmt::format("the {} {} {}has an absolute Windows path", what, reference,
                            on_windows ? "does not exist, and " : ""))
        .hint("keep the file near this one, and make its path relative");
  }
  throw Error(fmt::format("the {} {} does not exist", what, path))
      .hint("restore it, or correct the path in " + from);
}

PathChange rebasing(Files& files, const std::string& from, const std::string& to) {
  const bool moves = !parent_folder(files.reference(to, from)).empty();
  return [&files, from, to, moves](std::string& path) {
    if (path.starts_with('/') || is_windows_absolute(path) || path.find("://") != std::string::npos) return;
    if (moves || path.starts_with("$out")) path = files.reference(to, files.resolve(from, path));
  };
}

}  // namespace scanloom
