#include "scanloom/project/build_report.hpp"

#include <fmt/format.h>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

struct Rebuilt {
  /// An output; else the input or step whose outputs are not known without running it.
  std::string what;
  std::string reason;
  bool changed = false;
};

std::vector<Rebuilt> list_rebuilt(const Project& project, const BuildResult& result, bool dry_run) {
  std::vector<Rebuilt> rebuilt;
  for (size_t index = 0; index < result.steps.size(); ++index) {
    const Step& step = project.steps[index];
    for (const ItemOutcome& item : result.steps[index].items) {
      if (item.reason.empty() || !item.errors.empty()) continue;
      for (const Output& output : item.trace.written)
        rebuilt.push_back({output.path, item.reason, output.changed});
      if (dry_run && item.trace.written.empty()) {
        rebuilt.push_back({fmt::format("{} ({}{}{})", step.place, step.command->name,
                                       item.name.empty() ? "" : " ", item.name),
                           item.reason});
      }
    }
  }
  return rebuilt;
}

std::string build_text(const std::vector<Rebuilt>& rebuilt, const BuildResult& result,
                       const BuildReportSettings& settings) {
  std::string text;
  if (settings.explain || settings.dry_run) {
    const std::string_view tense = settings.dry_run ? "would be " : "";
    for (const Rebuilt& each : rebuilt) {
      text += fmt::format("{}: {}rebuilt because {}{}\n", each.what, tense, each.reason,
                          each.changed || settings.dry_run ? "" : "; its bytes are the same");
    }
    for (const std::string& path : result.removed)
      text += fmt::format("{}: {}removed because nothing makes it now\n", path, tense);
  }
  if (settings.quiet || result.status() == Status::bad_input) return text;
  if (rebuilt.empty() && result.removed.empty()) return "up to date\n";
  if (settings.dry_run) return text;
  return text + fmt::format("{} built{}\n", counted(std::ssize(rebuilt), "file"),
                            result.removed.empty() ? "" : fmt::format(", {} removed", result.removed.size()));
}

Json build_keys(const Project& project, const std::vector<Rebuilt>& rebuilt, const BuildResult& result) {
  Json steps = Json::array();
  for (size_t index = 0; index < result.steps.size(); ++index) {
    steps.push(Json::object(
        {{"tool", project.steps[index].command->name}, {"result", result.steps[index].document()}}));
  }
  Json reasons = Json::array();
  for (const Rebuilt& each : rebuilt)
    reasons.push(Json::object({{"output", each.what}, {"reason", each.reason}}));
  return Json::object({{"steps", steps}, {"rebuilt", reasons}, {"removed", Json::array_of(result.removed)}});
}

bool has_something_to_say(const ItemOutcome& item) {
  return !item.errors.empty() || !item.warnings.empty() || !item.report.failures.empty() ||
         !item.report.text.empty();
}

}  // namespace

Outcome report_build(const Project& project, BuildResult& result, const BuildReportSettings& settings) {
  const std::vector<Rebuilt> rebuilt = list_rebuilt(project, result, settings.dry_run);
  result.own.report.text = build_text(rebuilt, result, settings);
  if (settings.json) result.own.report.json = build_keys(project, rebuilt, result);
  result.own.trace.seen.push_back(project.own_file());

  Outcome whole;
  for (size_t index = 0; index < result.steps.size(); ++index) {
    for (ItemOutcome& item : result.steps[index].items) {
      if (settings.json) item.report.json = Json::object();
      if (settings.quiet || !item.ran) item.report.text.clear();
      if (project.steps[index].settings.quiet) item.warnings.clear();
      if (settings.json || settings.traces || has_something_to_say(item))
        whole.items.push_back(std::move(item));
    }
  }
  whole.items.push_back(std::move(result.own));
  return whole;
}

}  // namespace scanloom
