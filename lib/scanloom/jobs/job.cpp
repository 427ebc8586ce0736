#include "scanloom/jobs/job.hpp"

#include <fmt/format.h>

#include "scanloom/base/text.hpp"

namespace scanloom {

std::pair<size_t, size_t> count_range(Command::Count count) {
  switch (count) {
    case Command::Count::none:
      return {0, 0};
    case Command::Count::optional:
      return {0, 1};
    case Command::Count::one:
      return {1, 1};
    case Command::Count::two:
      return {2, 2};
    case Command::Count::any:
      return {0, SIZE_MAX};
    case Command::Count::some:
      break;
  }
  return {1, SIZE_MAX};
}

void check_arguments(const Command& command, const std::vector<std::string>& inputs,
                     const std::string& output, std::string_view output_name) {
  const auto [least, most] = count_range(command.input_count);
  if (inputs.size() < least || inputs.size() > most) {
    throw Error::usage(fmt::format("{} takes {}, and was given {}", command.name,
                                   most == 0 ? "no input" : command.inputs_name,
                                   counted(std::ssize(inputs), "input")));
  }
  if (output.empty() && command.output_count == Command::Count::one) {
    throw Error::usage(fmt::format("{} needs {} ({})", command.name, output_name, command.output_help));
  }
}

}  // namespace scanloom
