#include "scanloom/jobs/batch.hpp"

#include <fmt/format.h>

#include "scanloom/base/path.hpp"

namespace scanloom {

bool names_a_file(const std::string& output) {
  return !file_extension(output).empty();
}

std::string output_base(const std::string& output, const Input& input) {
  return names_a_file(output) ? without_extension(output) : join_path(output, without_extension(input.name));
}

void check_one_input_for_file(Files& files, const std::string& output, const std::vector<Input>& inputs) {
  if (inputs.size() < 2 || !names_a_file(output)) return;
  for (const Input& input : std::span(inputs).first(2)) {
    if (!files.is_file(input.path))
      throw Error("there is no such file").in(input.path).hint("put a name that has spaces in quotes");
  }
  throw Error(fmt::format("{} and {} would both write this file", inputs[0].path, inputs[1].path))
      .in(output)
      .hint("give -o a folder");
}

void write_unless_foreign(Files& files, const std::string& path, std::string_view text,
                          const std::string& input, std::string_view mark) {
  if (!parent_folder(files.reference(path, input)).empty() ||
      files.reference(path, input) == file_name(path) || !files.is_file(path))
    return files.write(path, as_bytes(text));
  const Bytes old = files.read(path);
  if (as_text(old).find(mark) == std::string_view::npos)
    throw Error("this file is not from an earlier run, and would be replaced")
        .in(path)
        .hint("give -o a folder of its own");
  files.replace(path, as_bytes(text));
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

std::vector<Error> read_each(Context& context, const std::vector<Input>& inputs,
                             const std::function<void(Loader&, size_t)>& read) {
  std::vector<Diagnostics> warnings(inputs.size());
  std::vector<std::optional<Error>> thrown(inputs.size());
  context.workers.for_each(inputs.size(), [&](size_t index) {
    Loader loader(context.files, warnings[index], context.workers);
    try {
      read(loader, index);
    } catch (const Error& error) {
      thrown[index] = error.in(inputs[index].path);
    }
  });
  std::vector<Error> faults;
  for (size_t index = 0; index < inputs.size(); ++index) {
    context.diagnostics.add(warnings[index]);
    if (thrown[index]) faults.push_back(std::move(*thrown[index]));
  }
  return faults;
}

void throw_all(const std::vector<Error>& faults, std::string_view result) {
  if (faults.empty()) return;
  if (faults.size() == 1) throw Error(faults.front());
  std::string message = fmt::format("{} inputs cannot be read, so {}:", faults.size(), result);
  for (const Error& fault : faults) message.append("\n  ").append(fault.what());
  throw Error(message);
}

}  // namespace scanloom
