#include "scanloom/project/output_folder.hpp"

#include <fmt/format.h>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {

OutputLock::OutputLock(const Project& project) : project_(project) {
  const Disk& disk = project.disk;
  if (project.guards_goldens() && is_at_or_under(project.real_out, project.real_golden)) {
    throw Error(fmt::format("the golden folder \"{}\" holds {}", project.golden, project.out))
        .in(project.file)
        .hint("give the goldens a folder of their own");
  }
  disk.make_folders(disk.canonical(project.real_out));
  const std::string path = join_path(project.out, ".scanloom-lock");
  file_ = disk.lock(path);

  // Each folder is named from the output folder, so that the list holds after a move, and ends in a zero.
  const Bytes left = disk.read(path);
  for (const std::string_view relative : split(as_text(left), '\0')) {
    if (relative.empty()) continue;
    const std::string folder = lexical_path(join_path(project.real_out, relative));
    disk.folders().sweep(folder);
    remove_empty_output_folders(project, folder);
    written_ = true;
  }
  disk.folders().log_to([this, path](const std::string& folder) {
    written_ = true;
    if (!file_->write(as_bytes(relative_path(project_.real_out, folder) + '\0')))
      throw system_error(path, "write it");
  });
}

OutputLock::~OutputLock() {
  project_.disk.folders().log_to({});
  project_.disk.folders().remove_unfilled();
  // A list that stays only costs the next run a look.
  if (written_) file_->make_empty();
}

void remove_empty_output_folders(const Project& project, std::string place) {
  for (; is_under(place, project.real_out); place = parent_folder(place)) {
    if (project.disk.stat(place).kind != FileKind::absent && !project.disk.folders().remove_if_unused(place))
      return;
  }
}

}  // namespace scanloom
