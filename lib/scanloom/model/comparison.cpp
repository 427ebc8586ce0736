#include "scanloom/model/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/text.hpp"

namespace scanloom {

std::string_view verdict_name(Verdict verdict) {
  return verdict_names.at(static_cast<size_t>(verdict));
}

std::string describe_comparison(const Comparison& comparison) {
  const std::string verdict(verdict_name(comparison.verdict));
  return comparison.findings.empty() ? verdict : verdict + ": " + join(comparison.findings, "; ");
}

std::string Review::only(const Comparison& result) {
  return (result.name.starts_with('-') ? "--only=" : "--only ") + shell_word(result.name);
}

std::string Review::command_for(const Comparison& result) const {
  return takes_only ? command + " " + only(result) : command;
}

std::string describe_sources(const Comparison& comparison) {
  constexpr size_t most_sources = 8;
  if (!comparison.sources) return "";
  if (!comparison.sources->empty()) return "after edits to " + listed(*comparison.sources, most_sources);
  return "though none of its sources was edited, so the golden was edited or merged, or Scanloom was "
         "upgraded";
}

std::string describe_failure(const Review& review, const Comparison& comparison) {
  constexpr size_t most_on_one_line = 3;
  const std::string sources = describe_sources(comparison);
  const bool short_list = comparison.pixels > 0 || comparison.findings.size() <= most_on_one_line;
  std::string text(verdict_name(comparison.verdict));
  if (sources.empty() && short_list) {
    text = describe_comparison(comparison);
  } else {
    text += (sources.empty() ? "" : " " + sources) + "\n  " + join(comparison.findings, "\n  ");
  }
  if (!comparison.why.empty()) text += "\n  drawn there now:\n    " + join(comparison.why, "\n    ");
  if (comparison.differs() && !comparison.accepted && !review.build_failed)
    text += "\n  to accept it: " + review.command_for(comparison);
  return text;
}

int64_t count_verdict(const std::vector<Comparison>& comparisons, Verdict verdict) {
  return std::ranges::count(comparisons, verdict, &Comparison::verdict);
}

std::string summarize_comparisons(const std::vector<Comparison>& comparisons) {
  std::vector<std::string> parts;
  for (size_t position = 0; position < verdict_names.size(); ++position) {
    const auto verdict = static_cast<Verdict>(position);
    const int64_t count = count_verdict(comparisons, verdict);
    if (count == 0) continue;
    parts.push_back(verdict == Verdict::error ? counted(count, "error")
                                              : fmt::format("{} {}", count, verdict_name(verdict)));
  }
  return parts.empty() ? "nothing compared" : join(parts, ", ");
}

}  // namespace scanloom
