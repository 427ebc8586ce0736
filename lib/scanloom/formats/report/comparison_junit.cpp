#include "scanloom/formats/report/comparison_junit.hpp"

#include <fmt/core.h>

#include "scanloom/formats/markup.hpp"

namespace scanloom {
namespace {

std::string junit_case(const Comparison& result, bool updated) {
  const std::string start =
      fmt::format(R"(    <testcase classname="goldens" name="{}")", escape_markup(result.name));
  if (result.verdict == Verdict::same) return start + "/>\n";

  const std::string message = escape_markup(describe_comparison(result));
  std::string body = message;
  for (const std::string& line : result.why) body += '\n' + escape_markup(line);
  const bool is_error = result.verdict == Verdict::error;
  const std::string outcome =
      updated && !is_error
          ? fmt::format("<system-out>accepted; {}</system-out>", body)
          : fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", is_error ? "error" : "failure",
                        verdict_name(result.verdict), message, body);
  return fmt::format("{}>\n      {}\n    </testcase>\n", start, outcome);
}

}  // namespace

std::string encode_junit(const std::vector<Comparison>& results, bool updated) {
  const int64_t errors = count_verdict(results, Verdict::error);
  const int64_t failures = updated ? 0 : std::ssize(results) - errors - count_verdict(results, Verdict::same);
  const std::string totals = fmt::format(R"(name="scanloom" tests="{}" failures="{}" errors="{}")",
                                         results.size(), failures, errors);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  for (const Comparison& result : results) xml += junit_case(result, updated);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace scanloom
