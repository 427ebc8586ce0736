#include "printing.hpp"
#include "scanloom/project/project_schema.hpp"
#include "tool.hpp"

namespace scanloom {
namespace {

int run_schema_tool(const Command& command, const std::vector<std::string>& arguments) {
  if (parse_command_line(command, {}, arguments)) print_out(project_schema().dump());
  return 0;
}

}  // namespace

Tool schema_tool() {
  return {{.name = "schema",
           .summary = "Print the JSON Schema of project files, for an editor",
           .example = "scanloom schema > project.schema.json",
           .inputs_name = "",
           .inputs_help = "",
           .input_count = Command::Count::none,
           .output_help = "",
           .output_count = Command::Count::none,
           .make = {}},
          run_schema_tool};
}

}  // namespace scanloom
