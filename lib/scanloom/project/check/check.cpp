#include "scanloom/project/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/diff/compare_plan.hpp"
#include "scanloom/formats/report/comparison_html.hpp"
#include "scanloom/project/check/source_history.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

CompareOptions looser_of(CompareOptions a, const CompareOptions& b) {
  a.max_pixels = std::max(a.max_pixels, b.max_pixels);
  a.rules.tolerance = std::max(a.rules.tolerance, b.rules.tolerance);
  a.rules.colors_only |= b.rules.colors_only;
  a.rules.ignored.insert(a.rules.ignored.end(), b.rules.ignored.begin(), b.rules.ignored.end());
  return a;
}

/// What a failed build would have read is not known, so its reports replace only earlier reports.
void check_replaces_only_reports(const Disk& disk, const CompareActions& actions) {
  for (const std::string& path : {actions.report, actions.junit}) {
    const FileStat old = path.empty() ? FileStat{} : disk.stat(path);
    if (old.kind != FileKind::file || old.size == 0 || is_comparison_report(disk.read(path))) continue;
    throw Error("this is no report, and is not replaced while the build fails, which may read it")
        .in(path)
        .hint("choose another name");
  }
}

std::string step_result_name(const Step& step) {
  return fmt::format("{} ({})", step.place, step.command->name);
}

/// A result for each step that has errors, and apart from those for each that has failed verifications.
void add_build_results(const Project& project, const BuildResult& built, ComparisonRun& run) {
  const auto add = [](std::vector<Comparison>& results, const std::string& name, const std::string& finding) {
    if (results.empty() || results.back().name != name) results.push_back({name, Verdict::error});
    results.back().findings.push_back(finding);
  };
  for (size_t index = 0; index < built.steps.size(); ++index) {
    const std::string name = step_result_name(project.steps[index]);
    for (const ItemOutcome& item : built.steps[index].items) {
      for (const Error& error : item.errors) add(run.faults, name, error.what());
      for (const std::string& failure : item.report.failures) add(run.other_failures, name, failure);
    }
  }
  for (const Error& error : built.own.errors) add(run.faults, "the build", error.what());
}

class GoldenCheck : public Job {
 public:
  GoldenCheck(const Project& project, const BuildResult& built, const CheckSettings& settings,
              const ProtectedFiles& protect)
      : project_(project),
        built_(built),
        settings_(settings),
        protect_(protect),
        record_path_(join_path(project.golden, source_record_name)) {}

  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    ComparisonRun run{.folder = project_.golden, .actions = settings_.actions, .command = settings_.command};
    add_build_results(project_, built_, run);
    broken_ = !run.faults.empty();
    if (broken_) check_replaces_only_reports(project_.disk, run.actions);
    read_record(context);
    return in_file(project_.file, [&] {
      for (size_t index = 0; index < project_.steps.size(); ++index) {
        if (project_.steps[index].settings.golden) add_outputs(index, run);
      }
      add_goldens(context.files, run);
      for (auto& [name, pair] : by_name_) {
        pair.unwatched = !pair.has_expected && pair.content == Content::data &&
                         (of_first_release_ || record_.unwatched.contains(name));
        find_palettes(pair);
        run.pairs.push_back(pair);
      }
      std::ranges::stable_sort(run.pairs, natural_less, &ComparePair::name);
      run.after_all = [this](Context& last, std::span<Comparison> results) {
        return trace(last.files, results);
      };
      return plan_comparisons(context.files, std::move(run));
    });
  }

 private:
  void read_record(Context& context) {
    has_record_ = context.files.is_file(record_path_);
    if (!has_record_) return;
    record_ = context.loader.parse(record_path_, [&](const Bytes& bytes, Diagnostics& warnings) {
      Diagnostics mended;
      return decode_source_record(bytes, settings_.actions.update ? mended : warnings);
    });
  }

  ComparePair& pair_named(const std::string& name) {
    const ComparePair blank{.name = name,
                            .expected = join_path(project_.golden, name),
                            .has_expected = false,
                            .content = content_by_name(name)};
    return by_name_.try_emplace(name, blank).first->second;
  }

  /// An output's path under the output folder or else, when it lies outside, under the project's.
  [[nodiscard]] std::string golden_name(const std::string& path) const {
    const Disk& disk = project_.disk;
    return relative_path(disk.absolute(is_under(path, project_.out) ? project_.out : "."),
                         disk.absolute(path));
  }

  void add_outputs(size_t index, ComparisonRun& run) {
    const Step& step = project_.steps[index];
    bool made_any = false;
    for_each_owned_output(built_.steps[index], [&](const ItemOutcome& item, const Output& made) {
      const std::string name = golden_name(made.path);
      made_any = true;
      if (!item.committed) return;
      if (!is_under(name, ".") && content_by_name(name) == Content::data)
        return run.notes.push_back(made.path + " is not compared, because it lies outside the project");
      if (!is_under(name, ".")) {
        throw Error(fmt::format("{} has no place in the golden folder", made.path))
            .at(step.place)
            .hint("write a golden step's output under $out/");
      }
      ComparePair& pair = pair_named(name);
      if (pair.actual.value_or(made.path) != made.path)
        throw Error(fmt::format("{} and {} would have one golden", *pair.actual, made.path)).at(step.place);
      pair.actual = made.path;
      pair.options = looser_of(step.settings.comparing, settings_.comparing);
      if (file_extension(name) == ".spr") pair.actual_palette = step.job->spr_palette();
      pair.reading.palette_advice = "give its step a palette";
      pair.explain = [&step, path = made.path](Context& context, const Grid<uint8_t>& changed, int frame) {
        return step.job->explain(context, path, changed, frame);
      };
      places_[name] = made.place;
    });
    if (made_any || built_.steps[index].status() > Status::verification_failed) return;
    throw Error("this step is golden, but makes no file")
        .at(step.place)
        .hint("mark a step that has an output");
  }

  /// The golden step that failed, and may be the one that makes this golden's output.
  [[nodiscard]] const Step* failed_maker(const std::string& name) const {
    for (size_t index = 0; index < project_.steps.size() && broken_; ++index) {
      const Step& step = project_.steps[index];
      if (!step.settings.golden || built_.steps[index].status() <= Status::verification_failed) continue;
      if (step.expects(project_.disk.real(join_path(project_.out, name))) ||
          step.expects(project_.disk.real(name)))
        return &step;
    }
    return nullptr;
  }

  /// A file there that the build reads is a source, and so never an obsolete golden for `--update` to delete.
  /// Nor is data that is not on record, such as a README.
  void add_goldens(Files& files, ComparisonRun& run) {
    for (const Input& file : files.list(project_.golden)) {
      const bool is_data = content_by_name(file.name) == Content::data;
      if (!by_name_.contains(file.name) && (protect_.contains(project_.disk.real(file.path)) ||
                                            (is_data && !record_.goldens.contains(file.name))))
        continue;
      of_first_release_ |= !has_record_ && !is_data;
      if (const Step* const step = by_name_.contains(file.name) ? nullptr : failed_maker(file.name)) {
        run.faults.push_back(
            {.name = file.name,
             .verdict = Verdict::error,
             .findings = {fmt::format("it was not built, because {} failed", step_result_name(*step))}});
      } else {
        pair_named(file.name).has_expected = true;
      }
    }
    // A listing leaves dot-files out. Any other name counts only as it is spelled there.
    for (auto& [name, pair] : by_name_) {
      pair.has_expected =
          pair.has_expected || (("/" + name).find("/.") != std::string::npos && files.is_file(pair.expected));
      if (pair.has_expected && pair.content == Content::data) of_first_release_ = false;
    }
  }

  /// A shared palette that is a golden itself colours the golden SPRs.
  void find_palettes(ComparePair& pair) const {
    if (pair.actual_palette.empty()) return;
    const auto golden = by_name_.find(golden_name(pair.actual_palette));
    const bool watched = golden != by_name_.end() && golden->second.has_expected;
    pair.expected_palette = watched ? golden->second.expected : pair.actual_palette;
  }

  /// Names the edited sources and, with `--update`, records those of each golden that is as its output is.
  std::string trace(Files& files, std::span<Comparison> results) {
    const bool updates = settings_.actions.update && !broken_;
    if (!updates && std::ranges::none_of(results, &Comparison::differs)) return "";
    SourceHistory history(project_, built_, record_);
    std::string palette;
    std::map<std::string, std::string> renewed;
    std::set<std::string> kept;
    for (const auto& [name, pair] : by_name_) {
      if (pair.has_expected) kept.insert(name);
    }
    for (Comparison& result : results) {
      const std::string& place = places_[result.name];
      if (result.differs()) palette = std::max(palette, history.explain(files, place, result));
      const bool matches =
          result.verdict == Verdict::same && (result.pixels == 0 || !record_.goldens.contains(result.name));
      if (result.accepted && place.empty()) kept.erase(result.name);
      if ((result.accepted || matches) && !place.empty()) renewed[result.name] = place;
    }
    // A golden that --only passed over is still made from today's sources if it is what they make.
    for (const auto& [name, pair] : by_name_) {
      if (updates && !settings_.actions.only.empty() && !renewed.contains(name) && pair.has_expected &&
          pair.actual && files.read(pair.expected) == files.read(*pair.actual))
        renewed[name] = places_[name];
    }
    if (updates) save_record(files, history.updated(files, renewed, kept));
    return palette;
  }

  void save_record(Files& files, SourceRecord record) const {
    for (const auto& [name, pair] : by_name_) {
      if (pair.unwatched && !record.goldens.contains(name)) record.unwatched.insert(name);
    }
    if (!files.is_inside(record_path_, project_.golden))
      throw Error("a link leads this out of the golden folder, so --update does not write it")
          .in(record_path_)
          .hint("remove the link");
    files.replace(record_path_, as_bytes(encode_source_record(record)));
  }

  const Project& project_;
  const BuildResult& built_;
  const CheckSettings& settings_;
  const ProtectedFiles& protect_;
  std::string record_path_;
  SourceRecord record_;
  bool has_record_ = false;
  /// It has goldens, none of them of data, and no record.
  bool of_first_release_ = false;
  bool broken_ = false;
  std::map<std::string, ComparePair> by_name_;
  /// The real path of each name's output.
  std::map<std::string, std::string> places_;
};

class StoppedCheck : public Job {
 public:
  StoppedCheck(const Disk& disk, ComparisonRun run) : disk_(disk), run_(std::move(run)) {}
  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    check_replaces_only_reports(disk_, run_.actions);
    return plan_comparisons(context.files, run_);
  }

 private:
  const Disk& disk_;
  ComparisonRun run_;
};

/// The build is part of the same run, so what it read and wrote is not for the check to change.
ProtectedFiles files_of_build(const Project& project, const BuildResult& built) {
  ProtectedFiles files;
  files.add_input(project.own_file());
  for (size_t index = 0; index < built.steps.size(); ++index) {
    // What a `diff` step reads in the golden folder is a golden, and no source.
    const bool compares = project.steps[index].command->name == "diff";
    for (const ItemOutcome& item : built.steps[index].items) {
      files.add_outputs(item.trace);
      files.add_inputs(item.trace, compares);
    }
  }
  return files;
}

}  // namespace

void check_can_be_checked(const Project& project) {
  if (!project.has_golden_step()) {
    throw Error("no step is golden, so there is nothing to check")
        .in(project.file)
        .hint("add \"golden\": true to a step whose outputs are to be watched");
  }
  if (!project.guards_goldens()) {
    throw Error(fmt::format("the golden folder \"{}\" holds {}", project.golden, project.file))
        .in(project.file)
        .hint("give the goldens a folder of their own");
  }
}

Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, RunSettings running) {
  const ProtectedFiles protect = files_of_build(project, built);
  running.protect = &protect;
  GoldenCheck check(project, built, settings, protect);
  Workspace workspace(project.disk, project.out);
  Outcome outcome = run_job(check, workspace, workers, running);
  // A killed `diff --update` leaves no list of its folders.
  for (const Observation& seen : outcome.items.front().trace.seen) {
    if (seen.of == Observation::Of::listing) project.disk.folders().sweep(seen.place);
  }
  return outcome;
}

void report_stopped_check(const Disk& disk, const Error& error, const CompareActions& actions) {
  const Comparison fault{.name = "the project", .verdict = Verdict::error, .findings = {error.what()}};
  StoppedCheck check(disk, {.actions = actions, .faults = {fault}});
  Workspace workspace(disk, "");
  Workers alone;
  run_job(check, workspace, alone);
}

}  // namespace scanloom
