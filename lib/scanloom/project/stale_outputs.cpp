#include "scanloom/project/stale_outputs.hpp"

#include <map>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

std::vector<std::string> remove_stale_outputs(const Project& project, std::vector<Output> stale, bool dry_run,
                                              Diagnostics& diagnostics) {
  const Workspace workspace(project.disk, project.out);
  std::map<std::string, bool> ours;
  for (Output& output : stale) {
    if (project.disk.stamp(output.path).kind != FileKind::file) continue;
    bool& intact = ours[output.path];
    intact = intact || workspace.is_intact(output);
  }
  std::vector<std::string> removed;
  for (const auto& [path, intact] : ours) {
    if (!intact) {
      diagnostics.warn(path + ": no step makes this any more, but it was changed since, so it is left alone");
      continue;
    }
    removed.push_back(path);
    if (dry_run) continue;
    project.disk.remove_file(path);
    std::string folder = parent_folder(path);
    while (is_under(folder, project.out) && project.disk.remove_empty_folder(folder))
      folder = parent_folder(folder);
  }
  return removed;
}

}  // namespace scanloom
