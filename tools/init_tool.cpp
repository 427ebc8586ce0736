#include "scanloom/project/init.hpp"
#include "tool.hpp"

namespace scanloom {

Tool init_tool() {
  return job_tool({.name = "init",
                   .summary = "Write a working project file for a folder of art",
                   .example = "scanloom init art",
                   .inputs_name = "[FOLDER]",
                   .inputs_help = "The art (default: the current folder)",
                   .input_count = Command::Count::optional,
                   .output_help = "The project file (default: scanloom.json)",
                   .output_count = Command::Count::optional,
                   .make = make_init_job});
}

}  // namespace scanloom
