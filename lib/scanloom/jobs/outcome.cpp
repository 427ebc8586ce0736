#include "scanloom/jobs/outcome.hpp"

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/formats/depfile.hpp"

namespace scanloom {
namespace {

void merge_report(Json& document, const Json& report) {
  for (const Json::Member& member : *report.get_if<Json::Object>()) {
    Json* const earlier = document.find(member.key);
    const auto* const items = member.value.get_if<Json::Array>();
    if (earlier == nullptr) {
      document.add(member.key, member.value);
    } else if (items != nullptr && earlier->get_if<Json::Array>() != nullptr) {
      for (const Json& item : *items) earlier->push(item);
    } else {
      *earlier = member.value;
    }
  }
}

std::vector<std::string> output_paths(const Outcome& outcome) {
  std::vector<std::string> paths;
  std::set<std::string_view> listed;
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      if (listed.insert(output.path).second) paths.push_back(output.path);
    }
  }
  return paths;
}

}  // namespace

Status Outcome::status() const {
  Status worst = Status::done;
  for (const ItemOutcome& item : items) {
    if (!item.report.failures.empty()) worst = std::max(worst, Status::verification_failed);
    for (const Error& error : item.errors) {
      worst = std::max(worst, error.is_usage() ? Status::wrong_usage : Status::bad_input);
    }
  }
  return worst;
}

Json Outcome::document() const {
  Json document = Json::object();
  Json warnings = Json::array();
  Json errors = Json::array();
  for (const ItemOutcome& item : items) {
    merge_report(document, item.report.json);
    for (const std::string& warning : item.warnings) warnings.push(warning);
    for (const std::string& failure : item.report.failures) errors.push(failure);
    for (const Error& error : item.errors) errors.push(error.what());
  }
  merge_report(document, Json::object({{"status", static_cast<int>(status())},
                                       {"outputs", Json::array_of(output_paths(*this))},
                                       {"warnings", warnings},
                                       {"errors", errors}}));
  return document;
}

std::string Outcome::depfile(const Disk& disk, const std::vector<std::string>& targets) const {
  const auto from_here = [&](const std::string& path) { return normal_path(disk.system_path(path)); };
  std::vector<std::string> outputs = output_paths(*this);
  std::ranges::transform(outputs, outputs.begin(), from_here);
  std::set<std::string> listed(outputs.begin(), outputs.end());
  std::vector<std::string> sources;
  for (const ItemOutcome& item : items) {
    for (const Observation& seen : item.trace.seen) {
      const bool absent_folder =
          seen.of == Observation::Of::listing && disk.stamp(seen.path).kind == FileKind::absent;
      if (seen.of == Observation::Of::kind || absent_folder) continue;
      if (listed.insert(from_here(seen.path)).second) sources.push_back(from_here(seen.path));
    }
  }
  return encode_depfile(targets.empty() ? outputs : targets, sources);
}

}  // namespace scanloom
