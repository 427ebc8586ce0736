#include "scanloom/model/comparison.hpp"

#include <fmt/core.h>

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
