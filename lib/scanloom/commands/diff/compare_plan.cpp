#include "scanloom/commands/diff/compare_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/diff/report_images.hpp"
#include "scanloom/formats/report/comparison_json.hpp"
#include "scanloom/formats/report/comparison_junit.hpp"
#include "scanloom/os/file_system.hpp"
#include "scanloom/workspace/glob.hpp"

namespace scanloom {
namespace {

constexpr size_t most_names_listed = 4;

/// What the items of both rounds share.
struct SharedRun : ComparisonRun {
  /// By pair: what its item threw. A failed item leaves no note, and is never skipped.
  std::vector<std::string> errors = {};

  [[nodiscard]] bool accepts() const { return actions.update && faults.empty(); }
};

/// A name as results have it, the path of either file, a folder of names, or else a glob.
void choose_by_name(const std::string& word, const SharedRun& run, std::set<std::string>& chosen) {
  std::string wanted = word;
  std::ranges::replace(wanted, '\\', '/');
  wanted = normal_path(wanted);
  std::vector<std::string_view> names;
  for (const ComparePair& pair : run.pairs) names.push_back(pair.name);
  for (const Comparison& fault : run.faults) names.push_back(fault.name);
  if (std::ranges::count(names, word) > 0) {
    chosen.insert(word);
    return;
  }
  std::vector<std::string> matches;
  for (const std::string_view name : names) {
    if (is_under(name, wanted) || matches_path_glob(wanted, name) || name == wanted)
      matches.emplace_back(name);
  }
  for (const ComparePair& pair : run.pairs) {
    if (matches.empty() && (normal_path(pair.expected) == wanted || pair.actual == wanted))
      matches.push_back(pair.name);
  }
  chosen.insert(matches.begin(), matches.end());
  // What a broken step would have made is not known.
  if (!matches.empty() || !run.faults.empty()) return;
  const auto deeper = std::ranges::find_if(
      names, [&](std::string_view name) { return matches_path_glob("**/" + wanted, name); });
  throw Error(fmt::format("--only {} matches no result", shell_word(word)))
      .hint(deeper != names.end() ? fmt::format("names start from the golden folder, as in \"{}\"", *deeper)
                                  : suggest(word, names));
}

/// Where case is ignored, a new `Hero` and a missing `hero` are one golden, which accepting either must
/// rename.
void choose_other_spellings(Files& files, const SharedRun& run, std::set<std::string>& chosen) {
  std::map<std::string, std::string> renamed;
  for (const ComparePair& pair : run.pairs) {
    if (!pair.has_expected && files.is_file(pair.expected)) renamed[without_case(pair.name)] = pair.name;
  }
  for (const ComparePair& pair : run.pairs) {
    const auto other = pair.actual ? renamed.end() : renamed.find(without_case(pair.name));
    if (other != renamed.end() && (chosen.contains(pair.name) || chosen.contains(other->second)))
      chosen.insert({pair.name, other->second});
  }
}

void choose_pairs(Files& files, SharedRun& run) {
  std::erase_if(run.pairs, [&](const ComparePair& pair) {
    return !pair.actual && !files.is_inside(pair.expected, run.folder);
  });
  if (!run.actions.only.empty()) {
    std::set<std::string> chosen;
    for (const std::string& word : run.actions.only) choose_by_name(word, run, chosen);
    choose_other_spellings(files, run, chosen);
    std::set<std::string> chosen_goldens;
    for (const ComparePair& pair : run.pairs) {
      if (chosen.contains(pair.name)) chosen_goldens.insert(normal_path(pair.expected));
    }
    for (ComparePair& pair : run.pairs) {
      pair.follows_palette = run.accepts() && !chosen.contains(pair.name) &&
                             chosen_goldens.contains(palette_of_golden_spr(files, pair));
    }
    std::erase_if(run.pairs, [&](const ComparePair& pair) {
      return !chosen.contains(pair.name) && !pair.follows_palette;
    });
  }
  if (run.accepts()) return;
  std::vector<std::string> unwatched;
  for (const ComparePair& pair : run.pairs) {
    if (pair.unwatched) unwatched.push_back(pair.name);
  }
  std::erase_if(run.pairs, std::mem_fn(&ComparePair::unwatched));
  if (unwatched.empty()) return;
  run.notes.push_back(
      fmt::format("not compared, because the first release kept no goldens of data: {}; --update adopts {}",
                  listed(unwatched, most_names_listed), unwatched.size() == 1 ? "it" : "them"));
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

void run_pair_item(Context& context, SharedRun& run, size_t index) {
  const ComparePair& pair = run.pairs[index];
  try {
    const Comparison result = run.accepts() ? compare_for_update(context, pair) : compare_pair(context, pair);
    if (run.after_pair) run.after_pair(context, pair, result);
    if (result.verdict != Verdict::same || result.pixels > 0)
      context.report.note = encode_comparison(result).dump_line();
  } catch (const Error& error) {
    run.errors[index] = error.what();
    throw;
  }
}

/// `notes` are in the pairs' order. An empty one says that nothing differs.
std::vector<Comparison> results_from_notes(const SharedRun& run, const std::vector<Note>& notes) {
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
                                         : decode_comparison(Json::parse(as_bytes(note->text))));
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

/// An SPR that keeps its colours under --colors-only would lose them when its golden palette is replaced.
void renumber_with_palettes(Context& context, const SharedRun& run, const std::vector<Comparison>& results) {
  std::set<std::string> replaced;
  for (size_t index = 0; index < results.size(); ++index) {
    if (results[index].accepted) replaced.insert(normal_path(run.pairs[index].expected));
  }
  for (size_t index = 0; index < results.size() && !replaced.empty(); ++index) {
    const ComparePair& pair = run.pairs[index];
    if (results[index].verdict != Verdict::same ||
        !replaced.contains(palette_of_golden_spr(context.files, pair)))
      continue;
    if (context.files.read(pair.expected) != context.files.read(pair.actual.value_or(pair.expected)))
      accept_result(context, pair, run.folder, Verdict::changed);
  }
}

void accept_results(Context& context, const SharedRun& run, std::vector<Comparison>& results) {
  const bool went_wrong = count_verdict(results, Verdict::error) > 0;
  for (size_t index = 0; index < results.size(); ++index) {
    Comparison& result = results[index];
    if (result.verdict == Verdict::missing && went_wrong) {
      context.report.text +=
          fmt::format("kept {}, because other files could not be read\n", run.pairs[index].expected);
    } else if (result.differs()) {
      accept_result(context, run.pairs[index], run.folder, result.verdict);
      result.accepted = true;
    }
  }
  renumber_with_palettes(context, run, results);
}

/// What was not asked for is no result, unless it only follows its palette.
void drop_changed_followers(SharedRun& run, std::vector<Comparison>& results) {
  for (size_t index = results.size(); index-- > 0;) {
    if (!run.pairs[index].follows_palette || !results[index].differs()) continue;
    results.erase(results.begin() + static_cast<std::ptrdiff_t>(index));
    run.pairs.erase(run.pairs.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

bool fails_by_renumbering(const Comparison& result) {
  return result.renumbered && result.differs() && !result.accepted;
}

/// Empty unless several results fail for this one reason.
std::string renumbering_note(const std::vector<Comparison>& results, const std::string& palette) {
  std::vector<std::string> names;
  std::set<std::string> sources;
  for (const Comparison& result : results) {
    if (!fails_by_renumbering(result)) continue;
    names.push_back(result.name);
    if (result.sources) sources.insert(result.sources->begin(), result.sources->end());
  }
  if (names.size() < 2) return "";
  return fmt::format(
      "{} results changed only because {} was reordered{}: {}. A new colour does that to a palette that is "
      "made afresh; to keep every slot, make it with --base (\"base\" in a step) from a copy of the old one",
      names.size(), palette.empty() ? "their palette" : "the shared palette " + palette,
      sources.empty() ? "" : " after edits to " + listed({sources.begin(), sources.end()}, most_names_listed),
      listed(names, most_names_listed));
}

void write_comparison_reports(Context& context, const SharedRun& run, Review review) {
  const CompareActions& actions = run.actions;
  review.results.insert(review.results.end(), run.other_failures.begin(), run.other_failures.end());
  if (!actions.junit.empty()) context.files.write(actions.junit, as_bytes(encode_junit(review)));
  if (!actions.report.empty())
    write_comparison_html(review, make_report_images(context, run.pairs, review.results),
                          context.files.create(actions.report));
}

std::string comparison_summary(const SharedRun& run, const Review& review) {
  std::string summary = summarize_comparisons(review.results);
  if (!run.other_failures.empty())
    summary += fmt::format(", and {} failed", counted(std::ssize(run.other_failures), "step"));
  const bool went_wrong = count_verdict(review.results, Verdict::error) > 0;
  const bool open = !run.accepts() && std::ranges::any_of(review.results, &Comparison::differs);
  if ((open || went_wrong) && !run.actions.report.empty()) summary += "; see " + run.actions.report;
  if (!run.faults.empty()) return summary + "; no golden is touched while the build fails";
  if (open) return summary + "; --update accepts the differences";
  if (!run.accepts() || went_wrong) return summary;
  return summary + (run.actions.only.empty() ? "; the goldens now match" : "; these goldens now match");
}

void conclude_comparisons(Context& context, const SharedRun& run, std::vector<Comparison> results) {
  if (run.accepts()) accept_results(context, run, results);
  const std::string palette = run.after_all ? run.after_all(context, results) : "";
  const std::string renumbering = renumbering_note(results, palette);
  Review review{std::move(results), run.notes, run.actions.update, run.command + " --update",
                !run.folder.empty()};
  review.build_failed = !run.faults.empty();
  for (const std::string& word : run.actions.only) review.chosen += " " + Review::only({word});
  if (!renumbering.empty())
    context.report.failures.push_back(
        renumbering + (review.build_failed
                           ? ""
                           : "\n  to accept them with all the rest: " + review.command + review.chosen));
  for (size_t index = 0; index < run.pairs.size() && !run.accepts(); ++index) {
    const Comparison& result = review.results[index];
    const ComparePair& pair = run.pairs[index];
    if (result.differs() && (renumbering.empty() || !fails_by_renumbering(result)))
      context.report.failures.push_back(pair.actual.value_or(pair.expected) + ": " +
                                        describe_failure(review, result));
  }
  for (const std::string& note : review.notes) context.report.text += "note: " + note + "\n";
  if (!renumbering.empty()) review.notes.push_back(renumbering);
  review.results.insert(review.results.end(), run.faults.begin(), run.faults.end());
  context.report.text += comparison_summary(run, review) + "\n";

  Json list = Json::array();
  for (const Comparison& result : review.results) list.push(encode_comparison(result));
  context.report.json.add("results", std::move(list));
  context.report.json.add("updated", run.accepts());
  if (!run.notes.empty()) context.report.json.add("notes", Json::array_of(run.notes));
  write_comparison_reports(context, run, std::move(review));
}

}  // namespace

Plan plan_comparisons(Files& files, ComparisonRun given) {
  const auto run = std::make_shared<SharedRun>(SharedRun{std::move(given)});
  choose_pairs(files, *run);
  run->errors.resize(run->pairs.size());
  Plan plan;
  for (size_t index = 0; index < run->pairs.size(); ++index) {
    const ComparePair& pair = run->pairs[index];
    plan.items.push_back(
        {pair.name, [run, index](Context& context) { run_pair_item(context, *run, index); },
         fmt::format("{}\n{}\n{}\n{}\n{}\n{}", pair.expected, pair.has_expected, pair.actual.value_or(""),
                     static_cast<int>(pair.content), pair.expected_palette, pair.actual_palette)});
  }
  plan.next = [run](Context&, const std::vector<Note>& notes) {
    std::vector<Comparison> results = results_from_notes(*run, notes);
    drop_changed_followers(*run, results);
    const auto conclude = [run, results](Context& context) { conclude_comparisons(context, *run, results); };
    return Plan{{{"the results", conclude}}};
  };
  return plan;
}

}  // namespace scanloom
