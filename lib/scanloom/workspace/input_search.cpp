#include "scanloom/workspace/input_search.hpp"

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/workspace/glob.hpp"

namespace scanloom {
namespace {

/// Walks the folders under one start, matching the parts of a glob.
class GlobWalk {
 public:
  GlobWalk(const InputSearch& search, std::string start, std::string_view pattern)
      : search_(search), start_(std::move(start)) {
    for (const std::string_view part : split(pattern, '/')) parts_.emplace_back(part);
    if (parts_.back() == "**") parts_.emplace_back("*");
  }

  std::vector<Input> run() {
    visit("", 0);
    std::ranges::sort(names_, natural_less);
    names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
    std::vector<Input> inputs;
    inputs.reserve(names_.size());
    for (std::string& name : names_) inputs.push_back({join_path(start_, name), std::move(name)});
    return inputs;
  }

 private:
  /// `prefix` is the way from the start, empty or ending in `/`.
  void visit(const std::string& prefix, size_t part) {
    const std::string folder = join_path(start_, prefix);
    const std::vector<FolderEntry> entries = search_.entries_of(folder);
    const FileStat stat = search_.disk.stat(folder);
    // A link back to a folder that we are inside holds nothing new.
    if (!inside_.insert(stat.identity()).second) return;
    for (const FolderEntry& entry : entries) match(prefix, entry, part);
    inside_.erase(stat.identity());
  }

  void match(const std::string& prefix, const FolderEntry& entry, size_t part) {
    const bool folder = entry.kind == FileKind::folder;
    if (parts_[part] == "**") {
      if (folder) visit(prefix + entry.name + "/", part);
      match(prefix, entry, part + 1);
    } else if (parts_[part] == "*" || parts_[part] == entry.name || matches_glob(parts_[part], entry.name)) {
      const bool last = part + 1 == parts_.size();
      if (folder && !last) visit(prefix + entry.name + "/", part + 1);
      // A link to nothing is kept, so that reading it fails aloud.
      if (last && !folder && entry.kind != FileKind::other) names_.push_back(prefix + entry.name);
    }
  }

  const InputSearch& search_;
  std::string start_;
  std::vector<std::string> parts_;
  std::set<std::pair<uint64_t, uint64_t>> inside_;
  std::vector<std::string> names_;
};

std::vector<Input> files_in_folder(const InputSearch& search, const std::string& folder,
                                   const ExtensionFilter& reads) {
  std::vector<Input> found = search.list(folder);
  std::erase_if(found, [&](const Input& input) { return !reads(file_extension(input.name)); });
  if (found.empty()) throw Error("the folder holds no file that this command reads").in(folder);
  return found;
}

/// Where the first part that is a pattern starts, if any. A folder that exists is a name, whatever it holds.
size_t pattern_start(const InputSearch& search, const std::string& path) {
  for (size_t from = 0;;) {
    const size_t wildcard = path.find_first_of("*?[", from);
    if (wildcard == std::string::npos) return wildcard;
    from = path.find('/', wildcard);
    if (from == std::string::npos || search.kind_of(path.substr(0, from)) != FileKind::folder)
      return path.rfind('/', wildcard) + 1;
  }
}

std::vector<Input> files_of_glob(const InputSearch& search, const std::string& glob, size_t pattern_at,
                                 const ExtensionFilter& reads) {
  std::vector<Input> found =
      GlobWalk(search, normal_path(glob.substr(0, pattern_at)), std::string_view(glob).substr(pattern_at))
          .run();
  // A glob that leaves the extension open picks from a folder as the folder itself would.
  if (glob.ends_with('*'))
    std::erase_if(found, [&](const Input& input) { return !reads(file_extension(input.name)); });
  if (found.empty()) throw Error("no file matches").in(glob);
  return found;
}

}  // namespace

std::string InputSearch::fixed_start(const std::string& argument) const {
  const std::string path = disk.resolved(argument);
  return kind_of(path) != FileKind::absent ? path : normal_path(path.substr(0, pattern_start(*this, path)));
}

std::vector<Input> InputSearch::list(const std::string& folder) const {
  return GlobWalk(*this, disk.resolved(folder), "**").run();
}

std::vector<Input> InputSearch::expand(const std::vector<std::string>& arguments,
                                       const ExtensionFilter& reads) const {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    if (argument.empty()) throw Error("an input's name is empty");
    const std::string path = disk.resolved(argument);
    const FileKind kind = kind_of(path);
    const size_t pattern_at = kind == FileKind::absent ? pattern_start(*this, path) : std::string::npos;
    if (kind == FileKind::folder) {
      std::ranges::move(files_in_folder(*this, path, reads), std::back_inserter(inputs));
    } else if (pattern_at != std::string::npos) {
      std::ranges::move(files_of_glob(*this, path, pattern_at, reads), std::back_inserter(inputs));
    } else {
      // An absent file fails when it is read, which lets the rest of a batch go on.
      inputs.push_back({path, file_name(path)});
    }
  }
  return inputs;
}

}  // namespace scanloom
