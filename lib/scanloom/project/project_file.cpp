#include "scanloom/project/project_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/workspace/input_search.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {
namespace {

/// 8.0 is spelled "8", so that it serves wherever 8 does.
std::string flag_word(const JsonField& field) {
  if (const auto* real = field.value().get_if<double>()) return fmt::format("{}", *real);
  return field.is_number() ? field.value().dump_line() : field.text();
}

/// Keeps the trailing slash that makes an output a folder.
std::string step_path(const JsonField& field, const Workspace& workspace) {
  const std::string& text = field.text();
  if (text.empty()) throw field.expected("a path");
  if (text.starts_with('$') && text != "$out" && !text.starts_with("$out/") && !text.starts_with("$out\\")) {
    throw field.error(fmt::format("unknown variable in \"{}\"", text))
        .hint("only $out/ can start a path; write ./$name for a file");
  }
  const bool folder = text.ends_with('/') || text.ends_with('\\') || text == "$out";
  return workspace.disk().canonical(workspace.expand("", text)) + (folder ? "/" : "");
}

/// One value as the command line would spell it.
std::string step_value(const JsonField& field, const Option& option, const Workspace& workspace) {
  if (option.type == Option::Type::input_path || option.type == Option::Type::output_path) {
    return step_path(field, workspace);
  }
  if (option.type == Option::Type::integer)
    return std::to_string(field.integer(static_cast<int>(option.least), static_cast<int>(option.most)));
  if (option.type == Option::Type::number) return fmt::format("{}", field.number(option.least, option.most));
  if (option.type == Option::Type::tuple && field.is_array()) {
    std::vector<std::string> parts;
    for (const JsonField& part : field.items()) parts.push_back(flag_word(part));
    return join(parts, ",");
  }
  return flag_word(field);
}

/// The values of one key: several when the option repeats, and none for a flag that is false.
std::vector<std::string> step_values(const JsonField& field, const Option& option,
                                     const Workspace& workspace) {
  if (option.type == Option::Type::flag) return std::vector<std::string>(field.boolean() ? 1 : 0);
  std::vector<JsonField> fields{field};
  if (option.repeats && field.is_array()) {
    std::vector<JsonField> items = field.items();
    const bool one_tuple = option.type == Option::Type::tuple && !items.empty() && items[0].is_number();
    if (!one_tuple) fields = std::move(items);
  }
  std::vector<std::string> values;
  values.reserve(fields.size());
  for (const JsonField& each : fields) values.push_back(step_value(each, option, workspace));
  return values;
}

void set_step_option(const JsonField& field, const Option& option, const std::vector<std::string>& values) {
  try {
    for (const std::string& value : values) option.set(value);
  } catch (const Error& error) {
    throw field.error(error.what());
  }
}

void read_step_options(const JsonField& field, const Workspace& workspace, Step& step) {
  Options own;
  Options general;
  step.job->declare(own);
  step.settings.declare(general);
  std::vector<std::string_view> keys{"tool", "inputs"};
  if (step.command->output_count != Command::Count::none) keys.emplace_back("output");
  for (const Options* options : {&own, &general}) {
    for (const Option& option : options->all()) keys.push_back(option.name);
  }
  field.allow_keys(keys);

  Json given = Json::object();
  for (const Option& option : own.all()) {
    const std::optional<JsonField> value = field.find(option.name);
    if (!value) continue;
    const std::vector<std::string> values = step_values(*value, option, workspace);
    set_step_option(*value, option, values);
    given.add(option.name, Json::array_of(values));
    if (option.type == Option::Type::input_path)
      step.reads.insert(step.reads.end(), values.begin(), values.end());
    if (option.type == Option::Type::output_path)
      step.writes.insert(step.writes.end(), values.begin(), values.end());
  }
  step.options = hash_of(as_bytes(given.dump_line()));
  for (const NarrowOption& option : own.narrow())
    step.job->narrow_options.push_back({option.need, step.place + ": " + option.warning});
  for (const Option& option : general.all()) {
    const std::optional<JsonField> value = field.find(option.name);
    if (!value || own.find(option.name) != nullptr) continue;
    set_step_option(*value, option, step_values(*value, option, workspace));
  }
}

void read_step_definition(const JsonField& field, Step& step) {
  constexpr std::array<std::string_view, 9> beside_the_work{
      "tool", "output", "golden", "strict", "quiet", "tolerance", "max-pixels", "colors-only", "ignore"};
  step.title = fmt::format("{} {}", step.command->name, field.text_or("output", ""));
  std::vector<JsonField> members = field.members();
  std::ranges::sort(members, {}, &JsonField::key);
  for (const JsonField& member : members) {
    const std::string_view key = member.key();
    const bool is_off = member.is_boolean() && !member.boolean();
    if (!is_off && std::ranges::count(beside_the_work, key) == 0)
      step.definition.add(std::string(key), member.value());
  }
}

Step read_step(const JsonField& field, const Workspace& workspace) {
  std::vector<std::string_view> tools;
  for (const Command& command : job_commands()) tools.push_back(command.name);
  Step step;
  step.place = field.path();
  step.command = &job_commands()[field["tool"].choice(tools)];
  step.job = step.command->make();
  read_step_options(field, workspace, step);

  Job& job = *step.job;
  if (const std::optional<JsonField> inputs = field.find("inputs")) {
    for (const JsonField& input : inputs->is_text() ? std::vector{*inputs} : inputs->items()) {
      job.inputs.push_back(step.reads.emplace_back(step_path(input, workspace)));
    }
  }
  if (const std::optional<JsonField> output = field.find("output")) {
    job.output = step.writes.emplace_back(step_path(*output, workspace));
  }
  try {
    check_arguments(*step.command, job.inputs, job.output, "\"output\"");
  } catch (const Error& error) {
    throw field.error(error.what());
  }
  read_step_definition(field, step);
  step.areas = write_areas(workspace.disk(), step.writes);
  step.identity = fmt::format("{} {}", step.command->name, job.output);
  step.inputs = hash_of(as_bytes(join(job.inputs, "\n")));
  return step;
}

std::string project_folder(const JsonField& root, std::string_view key, std::string_view fallback,
                           const Disk& disk) {
  std::string folder = root.text_or(key, fallback);
  if (folder.empty() || folder.starts_with('$')) throw root[key].expected("a folder");
  std::ranges::replace(folder, '\\', '/');
  return disk.canonical(folder);
}

}  // namespace

bool Step::expects(const std::string& real_path) const {
  return std::ranges::any_of(areas, [&](const WriteArea& area) { return area.expects(real_path); });
}

bool Project::has_golden_step() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.settings.golden; });
}

bool Project::guards_goldens() const {
  return has_golden_step() && !is_at_or_under(disk.real("."), real_golden);
}

bool Project::is_in_output_folder(const std::string& place) const {
  return is_under(place, real_out) && !is_at_or_under(disk.real("."), real_out);
}

bool Project::has_out_among_inputs(const Step& step) const {
  return std::ranges::any_of(step.reads,
                             [&](const std::string& path) { return is_under(real_out, read_place(path)); });
}

std::string Project::read_place(const std::string& argument) const {
  const InputSearch search{disk, [&](const std::string& path) { return disk.stat(path).kind; }, {}};
  return disk.real(search.fixed_start(argument));
}

Observation Project::own_file() const {
  return {.path = file, .stat = location.stat, .place = location.place};
}

ProtectedFiles Project::protected_files() const {
  ProtectedFiles files;
  files.add_input(own_file());
  if (guards_goldens()) {
    files.add_tree(real_golden, Error("an output has no place in the golden folder")
                                    .hint("write it under $out/; `check --update` copies it there"));
  }
  return files;
}

void parse_project(ByteView bytes, Project& project) {
  const Json document = parse_document(bytes, project.file, AssetKind::project);
  const JsonField root(document);
  root.allow_document_keys({"out", "golden", "steps"});
  const std::string own_out = project_folder(root, "out", "build", project.disk);
  if (project.out.empty()) project.out = own_out;
  project.golden = project_folder(root, "golden", "golden", project.disk);
  project.real_out = project.disk.real(project.out);
  project.real_golden = project.disk.real(project.golden);

  const Workspace workspace(project.disk, project.out);
  std::map<std::string, int> alike;
  for (const JsonField& field : root["steps"].items()) {
    Step& step = project.steps.emplace_back(read_step(field, workspace));
    const int earlier = alike[step.identity]++;
    step.identity += fmt::format(" {}", earlier);
    if (earlier > 0) step.title += fmt::format(" ({})", earlier + 1);
  }
}

std::string project_file_at(const Disk& here, const std::string& path) {
  return here.stat(path).kind == FileKind::folder ? join_path(path, default_project_file) : path;
}

std::unique_ptr<Project> load_project(const std::string& path, const std::string& out, FileSystem& files) {
  const Disk here(".", files);
  const std::string file = project_file_at(here, path);
  if (here.stat(file).kind == FileKind::absent) {
    throw Error("there is no such project file")
        .in(file)
        .hint("`scanloom init` writes one in the current folder");
  }
  auto project = std::make_unique<Project>(parent_folder(file), files);
  project->file = file_name(file);
  if (!out.empty()) project->out = project->disk.canonical(here.absolute(out));
  in_file(file, [&] { parse_project(here.read(file, &project->location), *project); });
  return project;
}

}  // namespace scanloom
