#pragma once

#include "scanloom/workspace/disk.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// Finds the files that folders and globs stand for. In a glob, `*`, `?` and `[a-z]` match within a name, in
/// any letter case, and `**` matches any number of folders.
struct InputSearch {
  const Disk& disk;
  std::function<FileKind(const std::string&)> kind_of;
  /// A folder's entries without dot-files.
  std::function<std::vector<FolderEntry>(const std::string&)> entries_of;

  /// As Files::list.
  [[nodiscard]] std::vector<Input> list(const std::string& folder) const;
  /// As Files::expand.
  [[nodiscard]] std::vector<Input> expand(const std::vector<std::string>& arguments,
                                          const ExtensionFilter& reads) const;
  /// The folders of a glob before its first pattern; the whole of any other path.
  [[nodiscard]] std::string fixed_start(const std::string& argument) const;
};

}  // namespace scanloom
