#pragma once

#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// While it lives, keeps other builds out of a project's output folder. Its file lists the folders that the
/// run writes in, by which the run after a kill clears them, wherever they are.
class OutputLock {
 public:
  /// Waits for any other build. An output folder that is not apart from the goldens is an Error.
  explicit OutputLock(const Project& project);
  ~OutputLock();

 private:
  const Project& project_;
  std::unique_ptr<OpenFile> file_;
  bool written_ = false;
};

/// Removes the real folder `place` and those above it, while they are empty and below the output folder.
void remove_empty_output_folders(const Project& project, std::string place);

}  // namespace scanloom
