// One text has to serve Make and Ninja, which read some characters differently:
//   [ ]  Make takes the name for a glob, and means the file itself only when nothing else matches. Ninja does
//        not know Make's escape.
//   %    makes a pattern of a target. Ninja does not know that escape either.
//   ( )  at the end of a name mean a member of an archive to Make.
//   ' & and a few more end a name for Ninja.

#include "scanloom/jobs/depfile.hpp"

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/glob.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

constexpr std::string_view ends_a_name_for_ninja = "'&\"<>^`*?";

std::string depfile_word(const std::string& path, std::string_view also_escaped = "") {
  // Make has no escape for these, or none that Ninja reads the same way.
  if (path.find_first_of("\n\r\t;=|\\") != std::string::npos) {
    throw Error("a depfile cannot name a file with a line end, a tab or any of ; = | \\")
        .in(path)
        .hint("rename it");
  }
  // Both read the colon of a drive letter as it is.
  const std::string_view root = root_of(path).ends_with(":/") ? root_of(path) : "";
  std::string escaped(root);
  for (const char letter : std::string_view(path).substr(root.size())) {
    if (letter == ' ' || letter == '#' || letter == ':' ||
        also_escaped.find(letter) != std::string_view::npos)
      escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

class DepfileRule {
 public:
  DepfileRule(const std::string& path, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    written_folders_ = {here_.real("."), parent_folder(here_.real(path))};
  }

  void add_output(const std::string& path) {
    listed_.insert(path);
    written_folders_.insert(parent_folder(here_.real(path)));
  }

  void add_target(const std::string& path) {
    if (path.find('%') != std::string::npos)
      diagnostics_.warn(path + ": Ninja can follow a target with % only under `deps = gcc`; rename it");
    targets_.append(targets_.empty() ? "" : " ").append(depfile_word(path, "%"));
  }

  void add_source(const std::string& path) {
    if (!listed_.insert(path).second) return;
    const bool member = path.ends_with(')') && path.find('(') != std::string::npos;
    const bool folder = member && here_.stat(path).kind == FileKind::folder;
    add_word(depfile_word(folder ? path + "/." : path));
    if (member && !folder) warn(path, "Make", "that ends in )");
    if (path.find('[') != std::string::npos) keep_from_globbing(path);
    if (path.find_first_of(ends_a_name_for_ninja) != std::string::npos) keep_from_splitting(path);
  }

  [[nodiscard]] std::string text() const { return targets_ + ":" + sources_ + "\n" + empty_rules_; }

 private:
  void warn(const std::string& path, const std::string& tool, const std::string& fault) {
    diagnostics_.warn(path + ": " + tool + " cannot follow a name " + fault +
                      ", and so runs the command every time; rename it");
  }

  /// Each source gets a rule of its own, so that deleting it does not stop Make. A pattern needs a recipe.
  void add_word(const std::string& word) {
    sources_.append(" \\\n  ").append(word);
    empty_rules_.append(word).append(word.find('%') == std::string::npos ? ":\n" : ": ;\n");
  }

  void keep_from_globbing(const std::string& path) {
    // A name that comes to match the glob shows as a change of its folder, unless every run changes that.
    std::vector<std::string> folders;
    bool watchable = true;
    for (std::string part = path; part.find('[') != std::string::npos; part = parent_folder(part)) {
      if (file_name(part).find('[') == std::string::npos) continue;
      const std::string& folder = folders.emplace_back(normal_path(parent_folder(part)));
      const auto matches = [&](const FolderEntry& entry) {
        return matches_glob(file_name(part), entry.name);
      };
      watchable &=
          !written_folders_.contains(here_.real(folder)) && std::ranges::none_of(entries_of(folder), matches);
    }
    if (watchable) {
      for (const std::string& folder : folders) add_source(folder);
      return;
    }
    add_word(depfile_word(path, "[]"));
    warn(path, "Ninja", "with [ here");
  }

  /// Ninja looks for each piece, and reruns the command as long as one is absent.
  void keep_from_splitting(const std::string& path) {
    warn(path, "Ninja", "with any of " + std::string(ends_a_name_for_ninja));
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = path.find_first_of(ends_a_name_for_ninja, start);
      const std::string piece = path.substr(start, end - start);
      if (!piece.empty() && here_.stat(piece).kind == FileKind::absent) return;
    }
    add_word(depfile_word(path + ".absent"));
  }

  const std::vector<FolderEntry>& entries_of(const std::string& folder) {
    if (!entries_.contains(folder)) entries_[folder] = here_.entries(folder);
    return entries_[folder];
  }

  Disk here_;
  Diagnostics& diagnostics_;
  std::set<std::string> listed_;
  std::set<std::string> written_folders_;
  std::map<std::string, std::vector<FolderEntry>> entries_;
  std::string targets_;
  std::string sources_;
  std::string empty_rules_;
};

}  // namespace

void save_depfile(const Outcome& outcome, const Disk& disk, const std::string& path,
                  const std::string& target, ProtectedFiles touched, Diagnostics& diagnostics) {
  const Disk here;
  // Ninja resolves a `..` by the spelling, so none may follow a link.
  const auto from_here = [&](const std::string& name) { return here.resolved(disk.system_path(name)); };
  DepfileRule rule(path, diagnostics);
  const std::vector<std::string> outputs = outcome.outputs();
  for (const std::string& output : outputs) {
    rule.add_output(from_here(output));
    if (target.empty()) rule.add_target(from_here(output));
  }
  // A command that writes no file has only the depfile itself to stand for it.
  if (!target.empty() || outputs.empty()) rule.add_target(target.empty() ? path : portable_path(target));

  for (const ItemOutcome& item : outcome.items) {
    touched.add_inputs(item.trace);
    touched.add_outputs(item.trace);
    for (const Observation& seen : item.trace.seen) {
      const bool listed =
          seen.of == Observation::Of::listing && disk.stat(seen.path).kind != FileKind::absent;
      if (listed || seen.of == Observation::Of::content) rule.add_source(from_here(seen.path));
    }
  }
  const Location old = here.locate(path);
  touched.check({.path = path, .stat = old.stat, .place = old.place});
  write_whole_file(here, path, as_bytes(rule.text()));
}

}  // namespace scanloom
