#include "scanloom/project/project_schema.hpp"

#include "scanloom/base/text.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {
namespace {

Json schema_of_type(Json type) {
  return Json::object({{"type", std::move(type)}});
}

Json with_description(Json schema, std::string_view description) {
  schema.add("description", description);
  return schema;
}

Json value_schema(const Option& option) {
  switch (option.type) {
    case Option::Type::flag:
      return schema_of_type("boolean");
    case Option::Type::integer:
      return Json::object({{"type", "integer"},
                           {"minimum", static_cast<int64_t>(option.least)},
                           {"maximum", static_cast<int64_t>(option.most)}});
    case Option::Type::number:
      return Json::object({{"type", "number"}, {"minimum", option.least}, {"maximum", option.most}});
    case Option::Type::choice: {
      Json values = Json::array_of(option.choices);
      for (const std::string& choice : option.choices) {
        if (const std::optional<int64_t> number = parse_integer(choice)) values.push(*number);
      }
      return Json::object({{"enum", values}});
    }
    case Option::Type::tuple:
      return schema_of_type(Json::array({"string", "array", "number"}));
    case Option::Type::text:
      return schema_of_type(Json::array({"string", "number"}));
    case Option::Type::input_path:
    case Option::Type::output_path:
      break;
  }
  return schema_of_type("string");
}

Json option_schema(const Option& option) {
  const Json one = value_schema(option);
  const Json several = Json::object({{"type", "array"}, {"items", one}});
  return with_description(option.repeats ? Json::object({{"anyOf", Json::array({one, several})}}) : one,
                          option.help);
}

Json step_schema(const Command& command) {
  const auto [least, most] = count_range(command.input_count);
  Json inputs = Json::object(
      {{"type", Json::array({"array", "string"})}, {"items", schema_of_type("string")}, {"minItems", least}});
  if (most != SIZE_MAX) inputs.add("maxItems", most);
  Json keys =
      Json::object({{"tool", with_description(Json::object({{"const", command.name}}), command.summary)},
                    {"inputs", with_description(inputs, command.inputs_help)}});
  Json required = least > 0 ? Json::array({"inputs"}) : Json::array();
  if (command.output_count != Command::Count::none) {
    keys.add("output", with_description(schema_of_type("string"), command.output_help));
  }
  if (command.output_count == Command::Count::one) required.push("output");

  const std::unique_ptr<Job> job = command.make();
  StepSettings settings;
  Options options;
  job->declare(options);
  settings.declare(options);
  for (const Option& option : options.all()) {
    if (keys.find(option.name) == nullptr) keys.add(option.name, option_schema(option));
  }
  const Json is_this_tool = Json::object({{"tool", Json::object({{"const", command.name}})}});
  return Json::object(
      {{"if", Json::object({{"properties", is_this_tool}})},
       {"then",
        Json::object({{"required", required}, {"additionalProperties", false}, {"properties", keys}})}});
}

}  // namespace

Json project_schema() {
  Json tools = Json::array();
  Json by_tool = Json::array();
  for (const Command& command : job_commands()) {
    tools.push(command.name);
    by_tool.push(step_schema(command));
  }
  const Json step = Json::object({{"type", "object"},
                                  {"required", Json::array({"tool"})},
                                  {"properties", Json::object({{"tool", Json::object({{"enum", tools}})}})},
                                  {"allOf", by_tool}});
  const Json text = schema_of_type("string");
  const Json keys =
      Json::object({{"$schema", text},
                    {"version", Json::object({{"const", 1}})},
                    {"out", with_description(text, "The folder that $out/ stands for (default: build)")},
                    {"golden", with_description(text, "The folder of golden images (default: golden)")},
                    {"steps", Json::object({{"type", "array"}, {"items", step}})}});
  return Json::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                       {"title", "Scanloom project"},
                       {"$comment", "Written by `scanloom schema`."},
                       {"type", "object"},
                       {"required", Json::array({"steps"})},
                       {"additionalProperties", false},
                       {"properties", keys}});
}

}  // namespace scanloom
