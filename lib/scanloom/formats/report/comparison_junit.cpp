#include "scanloom/formats/report/comparison_junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/text.hpp"
#include "scanloom/formats/markup.hpp"

namespace scanloom {
namespace {

std::string junit_case(const Review& review, const Comparison& result) {
  const std::string start =
      fmt::format(R"(    <testcase classname="goldens" name="{}")", escape_markup(result.name));
  if (result.verdict == Verdict::same) return start + "/>\n";

  const std::string sources = describe_sources(result);
  const std::string message =
      escape_markup(sources.empty() ? describe_comparison(result)
                                    : fmt::format("{} {}: {}", verdict_name(result.verdict), sources,
                                                  join(result.findings, "; ")));
  const std::string body = escape_markup(describe_failure(review, result));
  const bool is_error = result.verdict == Verdict::error;
  const std::string outcome = result.accepted ? fmt::format("<system-out>accepted; {}</system-out>", body)
                                              : fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                                                            is_error ? "error" : "failure",
                                                            verdict_name(result.verdict), message, body);
  return fmt::format("{}>\n      {}\n    </testcase>\n", start, outcome);
}

}  // namespace

std::string encode_junit(const Review& review) {
  const std::vector<Comparison>& results = review.results;
  const int64_t errors = count_verdict(results, Verdict::error);
  const int64_t failures = std::ranges::count_if(
      results, [](const Comparison& result) { return result.differs() && !result.accepted; });
  const std::string totals = fmt::format(R"(name="scanloom" tests="{}" failures="{}" errors="{}")",
                                         results.size(), failures, errors);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  for (const Comparison& result : results) xml += junit_case(review, result);
  if (!review.notes.empty())
    xml += fmt::format("    <system-out>{}</system-out>\n", escape_markup(join(review.notes, "\n")));
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace scanloom
