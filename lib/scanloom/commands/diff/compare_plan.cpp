#include "scanloom/commands/diff/compare_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/commands/diff/compare_exhibits.hpp"
#include "scanloom/formats/report/comparison_html.hpp"
#include "scanloom/formats/report/comparison_json.hpp"
#include "scanloom/formats/report/comparison_junit.hpp"

namespace scanloom {
namespace {

/// What the items of both rounds share.
struct ComparisonRun {
  std::vector<ComparePair> pairs;
  std::string folder;
  CompareActions actions;
  AfterComparison after;
  /// By pair: what its item threw. A failed item leaves no note, and is never skipped.
  std::vector<std::string> errors;
};

void check_update_keeps_goldens(const std::vector<ComparePair>& pairs) {
  const auto is_image = [](const ComparePair& pair) { return !names_a_palette(pair.expected); };
  const bool expects_images = std::ranges::any_of(pairs, is_image);
  const auto made = [&](const ComparePair& pair) {
    return pair.actual && (is_image(pair) || !expects_images);
  };
  if (std::ranges::any_of(pairs, made)) return;
  throw Error("there is no image to accept, so --update would only delete the goldens")
      .hint("check that the images were made; to be rid of the goldens, delete them yourself");
}

/// When goldens are being accepted, one that cannot be read is one more to replace.
Comparison compare_for_update(Context& context, const ComparePair& pair) {
  try {
    return compare_pair(context, pair);
  } catch (const Error& error) {
    if (lexical_path(error.file()) != lexical_path(pair.expected)) throw;
    ComparePair actual_alone = pair;
    actual_alone.has_expected = false;
    compare_pair(context, actual_alone);
    return {.name = pair.name,
            .verdict = Verdict::changed,
            .findings = {"the golden cannot be read: " + error.message()}};
  }
}

void run_pair_item(Context& context, ComparisonRun& run, size_t index) {
  const ComparePair& pair = run.pairs[index];
  try {
    const Comparison result =
        run.actions.update ? compare_for_update(context, pair) : compare_pair(context, pair);
    if (run.after) run.after(context, pair, result);
    if (result.verdict != Verdict::same || result.pixels > 0)
      context.report.note = comparison_json(result).dump_line();
  } catch (const Error& error) {
    run.errors[index] = error.what();
    throw;
  }
}

/// `notes` are in the pairs' order. An empty one says that nothing differs.
std::vector<Comparison> results_from_notes(const ComparisonRun& run, const std::vector<Note>& notes) {
  std::vector<Comparison> results;
  auto note = notes.begin();
  for (const ComparePair& pair : run.pairs) {
    if (note == notes.end() || note->item != pair.name) {
      const std::string& error = run.errors[results.size()];
      results.push_back({.name = pair.name,
                         .verdict = Verdict::error,
                         .findings = {error.empty() ? "it could not be compared" : error}});
      continue;
    }
    results.push_back(note->text.empty() ? Comparison{}
                                         : parse_comparison(Json::parse(as_bytes(note->text))));
    results.back().name = pair.name;
    ++note;
  }
  return results;
}

void accept_result(Context& context, const ComparePair& pair, const std::string& folder, Verdict verdict) {
  if (!folder.empty() && !context.files.is_inside(pair.expected, folder)) {
    throw Error(fmt::format("a link leads this out of {}, so --update does not write it", folder))
        .in(pair.expected)
        .hint("remove the link");
  }
  if (pair.actual)
    context.files.replace(pair.expected, context.files.read(*pair.actual));
  else
    context.files.remove(pair.expected);
  const char* done = verdict == Verdict::changed ? "updated"
                     : verdict == Verdict::added ? "added"
                                                 : "deleted";
  context.report.text += fmt::format("{} {}\n", done, pair.expected);
}

std::string failure_message(const ComparePair& pair, const Comparison& result) {
  std::string message =
      fmt::format("{}: {}", pair.actual.value_or(pair.expected), describe_comparison(result));
  for (const std::string& line : result.why) message += "\n  " + line;
  return message;
}

void write_comparison_reports(Context& context, const ComparisonRun& run,
                              const std::vector<Comparison>& results) {
  const CompareActions& actions = run.actions;
  if (!actions.junit.empty())
    context.files.write(actions.junit, as_bytes(comparison_junit(results, actions.update)));
  if (!actions.report.empty()) {
    write_comparison_html(results, make_exhibits(context, run.pairs, results), actions.update,
                          context.files.create(actions.report));
  }
  Json list = Json::array();
  for (const Comparison& result : results) list.push(comparison_json(result));
  context.report.json.add("results", std::move(list));
  context.report.json.add("updated", actions.update);
}

void conclude_comparisons(Context& context, const ComparisonRun& run,
                          const std::vector<Comparison>& results) {
  write_comparison_reports(context, run, results);
  const bool went_wrong = count_verdict(results, Verdict::error) > 0;
  for (size_t index = 0; index < results.size(); ++index) {
    const Verdict verdict = results[index].verdict;
    const ComparePair& pair = run.pairs[index];
    if (verdict == Verdict::same || verdict == Verdict::error) continue;
    if (!run.actions.update)
      context.report.failures.push_back(failure_message(pair, results[index]));
    else if (verdict == Verdict::missing && went_wrong)
      context.report.text += fmt::format("kept {}, because other files could not be read\n", pair.expected);
    else
      accept_result(context, pair, run.folder, verdict);
  }
  std::string summary = summarize_comparisons(results);
  if (!context.report.failures.empty()) {
    if (!run.actions.report.empty()) summary += "; see " + run.actions.report;
    summary += "; --update accepts the differences";
  } else if (run.actions.update && !went_wrong) {
    summary += "; the goldens now match";
  }
  context.report.text += summary + "\n";
}

}  // namespace

Plan plan_comparisons(Files& files, std::vector<ComparePair> pairs, const std::string& folder,
                      const CompareActions& actions, AfterComparison after) {
  std::erase_if(pairs, [&](const ComparePair& pair) {
    return !pair.actual && !files.is_inside(pair.expected, folder);
  });
  if (actions.update) check_update_keeps_goldens(pairs);
  const size_t count = pairs.size();
  const auto run = std::make_shared<ComparisonRun>(
      ComparisonRun{std::move(pairs), folder, actions, std::move(after), std::vector<std::string>(count)});
  Plan plan;
  for (size_t index = 0; index < count; ++index) {
    const ComparePair& pair = run->pairs[index];
    plan.items.push_back(
        {pair.name, [run, index](Context& context) { run_pair_item(context, *run, index); },
         fmt::format("{}\n{}\n{}", pair.expected, pair.has_expected, pair.actual.value_or(""))});
  }
  plan.next = [run](Context&, const std::vector<Note>& notes) {
    const auto conclude = [run, results = results_from_notes(*run, notes)](Context& context) {
      conclude_comparisons(context, *run, results);
    };
    return Plan{{{"the results", conclude}}};
  };
  return plan;
}

}  // namespace scanloom
