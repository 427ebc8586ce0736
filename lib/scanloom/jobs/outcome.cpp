#include "scanloom/jobs/outcome.hpp"

#include <algorithm>
#include <set>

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

}  // namespace

void ItemOutcome::add_warnings(const std::vector<std::string>& given, bool strict) {
  for (const std::string& warning : given) {
    if (strict) {
      errors.emplace_back(warning + " (--strict)");
    } else {
      warnings.push_back(warning);
    }
  }
}

std::vector<std::string> Outcome::outputs() const {
  std::vector<std::string> paths;
  std::set<std::string_view> listed;
  for (const ItemOutcome& item : items) {
    for (const Output& output : item.trace.written) {
      if (listed.insert(output.path).second) paths.push_back(output.path);
    }
  }
  return paths;
}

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
                                       {"outputs", Json::array_of(outputs())},
                                       {"warnings", warnings},
                                       {"errors", errors}}));
  return document;
}

}  // namespace scanloom
