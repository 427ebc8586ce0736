#include "scanloom/project/project_file.hpp"

namespace scanloom {

void fuzz_project(ByteView bytes) {
  Project project;
  parse_project(bytes, project);
}

}  // namespace scanloom
