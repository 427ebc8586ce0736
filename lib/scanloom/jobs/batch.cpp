#include "scanloom/jobs/batch.hpp"

#include <fmt/core.h>

#include "scanloom/base/path.hpp"

namespace scanloom {

bool names_a_file(const std::string& output) {
  return !file_extension(output).empty();
}

std::string output_base(const std::string& output, const Input& input) {
  return names_a_file(output) ? without_extension(output) : join_path(output, without_extension(input.name));
}

void check_one_input_for_file(const std::string& output, const std::vector<Input>& inputs) {
  if (inputs.size() < 2 || !names_a_file(output)) return;
  throw Error(fmt::format("{} and {} would both write this file", inputs[0].path, inputs[1].path))
      .in(output)
      .hint("give -o a folder");
}

Plan plan_each(const std::vector<Input>& inputs, std::function<void(Context&, const Input&)> run,
               const std::string& shared_key) {
  const auto shared_run = std::make_shared<decltype(run)>(std::move(run));
  Plan plan;
  plan.items.reserve(inputs.size());
  for (const Input& input : inputs) {
    plan.items.push_back({input.path,
                          [shared_run, input](Context& context) { (*shared_run)(context, input); },
                          input.name + '\n' + shared_key});
  }
  return plan;
}

}  // namespace scanloom
