#include "scanloom/jobs/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "scanloom/base/text.hpp"
#include "scanloom/jobs/outcome.hpp"
#include "scanloom/workspace/case_clashes.hpp"
#include "scanloom/workspace/item_files.hpp"
#include "scanloom/workspace/protected_files.hpp"

namespace scanloom {
namespace {

/// The job's inputs that any of its outputs may be. Sorting out the rest by inode keeps a large batch quick.
ProtectedFiles inputs_at_risk(const Outcome& outcome) {
  std::vector<uint64_t> replaced;
  bool removes = false;
  for (const ItemOutcome& item : outcome.items) {
    removes |= !item.trace.removed.empty();
    for (const Output& output : item.trace.written) {
      if (item.ran && output.stat.kind == FileKind::file) replaced.push_back(output.stat.inode);
    }
  }
  std::ranges::sort(replaced);
  ProtectedFiles inputs;
  for (const ItemOutcome& item : outcome.items) {
    for (const Observation& seen : item.trace.seen) {
      const bool at_risk = removes || seen.of == Observation::Of::failed_read ||
                           std::ranges::binary_search(replaced, seen.stat.inode);
      if (seen.is_read() && at_risk) inputs.add_input(seen, /*replaceable=*/true);
    }
  }
  return inputs;
}

std::vector<Error> find_harmed_files(const Outcome& outcome, const ProtectedFiles* others) {
  const ProtectedFiles own = inputs_at_risk(outcome);
  std::vector<Error> errors;
  for (const ItemOutcome& item : outcome.items) {
    for (const std::vector<Output>* outputs : {&item.trace.written, &item.trace.removed}) {
      for (const Output& output : *outputs) {
        std::optional<Error> error = others == nullptr ? std::nullopt : others->objection(output);
        if (!error && item.ran && (output.stat.kind == FileKind::file || outputs == &item.trace.removed))
          error = own.objection(output);
        if (error) errors.push_back(std::move(*error));
      }
    }
  }
  return errors;
}

/// An Error for each staged file that two items would write, that the job read, or that is in `others`.
std::vector<Error> find_conflicts(const Disk& disk, const Outcome& outcome, const ProtectedFiles* others) {
  struct Claim {
    const ItemOutcome* item;
    Output::Role role;
  };
  std::vector<Error> errors = find_harmed_files(outcome, others);
  CaseClashes clashes(disk, outcome.items.size());
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) clashes.add(output, errors);
  }
  if (!clashes.any_alike()) return errors;
  std::unordered_map<std::string_view, Claim> claims(outcome.items.size());
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      const auto placed = claims.try_emplace(output.place, Claim{&item, output.role});
      const Claim& first = placed.first->second;
      if (placed.second || (first.role == Output::Role::shared && output.role == Output::Role::shared))
        continue;
      errors.push_back(
          first.item == &item
              ? Error("two of the outputs have this name").in(output.path).hint("give them different names")
              : Error(fmt::format("{} and {} would both write this file", first.item->name, item.name))
                    .in(output.path)
                    .hint("rename one, or give them different outputs"));
    }
  }
  return errors;
}

/// None when an item failed, since that may be the one that an option was meant for.
std::vector<std::string> idle_option_warnings(const Job& job, const Outcome& outcome) {
  unsigned needs = 0;
  for (const ItemOutcome& item : outcome.items) needs |= item.errors.empty() ? item.needs : ~0U;
  std::vector<std::string> warnings;
  for (const NarrowOption& option : job.narrow_options) {
    if ((needs & static_cast<unsigned>(option.need)) == 0) warnings.push_back(option.warning);
  }
  return warnings;
}

/// Calls `work`, and keeps what it throws as one of the item's errors.
void keeping_errors(ItemOutcome& item, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    item.errors.push_back(error.is_usage() ? error : error.in(item.name));
  } catch (const std::bad_alloc&) {
    item.errors.push_back(Error("there is not enough memory").in(item.name).hint("try fewer --jobs"));
  } catch (const std::exception& fault) {
    item.errors.push_back(Error(fault.what()).in(item.name));
  }
}

class JobRun {
 public:
  JobRun(Workspace& workspace, Workers& workers, const RunSettings& settings)
      : workspace_(workspace), workers_(workers), settings_(settings) {}

  Outcome run(Job& job) {
    planned_from_.add(as_bytes(join(job.inputs, "\n")));
    Plan plan{.items = {},
              .next = [&](Context& context, const std::vector<Note>&) { return job.plan(context); }};
    std::vector<Note> notes;
    for (int round = 0; plan.next; ++round) {
      // The finished plan stays alive, since the next one's items may use what its `next` holds.
      const Plan& before = plans_.emplace_back(std::exchange(plan, {}));
      if (!plan_round(round, [&](Context& context) { plan = before.next(context, notes); })) return abandon();
      const size_t first = outcome_.items.size();
      run_items(plan.items, round);
      if (settings_.dry_run && !all_reused(first)) break;
      if (plan.next) notes = notes_from(first);
    }
    if (settings_.dry_run) return std::move(outcome_);
    ItemOutcome& planning = outcome_.items.front();
    planning.add_warnings(idle_option_warnings(job, outcome_), settings_.strict);
    return planning.errors.empty() ? commit() : abandon();
  }

 private:
  bool plan_round(int round, const std::function<void(Context&)>& planning) {
    outcome_.items.push_back({.name = "", .round = round});
    staged_.emplace_back();
    carry_out(outcome_.items.size() - 1, planning);
    ItemOutcome& planned = outcome_.items.back();
    if (workspace_.keeps_hashes()) add_to_key(planned.trace.seen);
    return planned.errors.empty();
  }

  void add_to_key(const std::vector<Observation>& observations) {
    // A sum, because planning may read in parallel and so in any order.
    uint64_t sum = 0;
    for (const Observation& seen : observations) {
      sum += hash_of(as_bytes(seen.path + seen.hash.hex() + static_cast<char>(seen.stat.kind))).low;
    }
    planned_from_.add(as_bytes(std::to_string(sum)));
  }

  void run_items(const std::vector<Item>& items, int round) {
    const size_t first = outcome_.items.size();
    // With room for a short round more, which would otherwise have a large one moved.
    outcome_.items.reserve(first + items.size() + (round == 0 ? 8 : 0));
    outcome_.items.resize(first + items.size());
    staged_.resize(outcome_.items.size());
    if (settings_.progress != nullptr) settings_.progress->total += items.size();
    const Hash plan_key = planned_from_.result();
    workers_.for_each(items.size(), [&](size_t index) {
      const Item& item = items[index];
      ItemOutcome& outcome = outcome_.items[first + index];
      outcome.name = item.name;
      outcome.round = round;
      outcome.follows = item.follows;
      outcome.key = item.key ? hash_of(as_bytes(*item.key)) : plan_key;
      bool reused = false;
      if (settings_.reuse) keeping_errors(outcome, [&] { reused = settings_.reuse(outcome); });
      if (!reused && !settings_.dry_run) carry_out(first + index, item.run);
      if (settings_.progress != nullptr) ++settings_.progress->done;
    });
  }

  void carry_out(size_t index, const std::function<void(Context&)>& work) {
    ItemOutcome& item = outcome_.items[index];
    auto files = std::make_unique<ItemFiles>(workspace_, settings_.trial);
    Diagnostics diagnostics;
    Loader loader(*files, diagnostics, workers_);
    Context context{*files, loader, workers_, diagnostics, item.report};
    keeping_errors(item, [&] {
      work(context);
      files->finish(item.trace);
    });
    item.ran = true;
    item.trace.seen = files->take_observations();
    for (const std::string& warning : files->warnings()) diagnostics.warn(warning);
    item.add_warnings(diagnostics.warnings(), settings_.strict);
    item.needs = diagnostics.needs();
    if (item.errors.empty()) {
      staged_[index] = std::move(files);
    } else {
      item.trace.written.clear();
      item.trace.removed.clear();
    }
  }

  [[nodiscard]] bool all_reused(size_t first) const {
    return std::ranges::all_of(std::span(outcome_.items).subspan(first),
                               [](const ItemOutcome& item) { return item.reason.empty(); });
  }

  std::vector<Note> notes_from(size_t first) {
    std::vector<Note> notes;
    for (const ItemOutcome& item : std::span(outcome_.items).subspan(first)) {
      if (!item.errors.empty()) continue;
      notes.push_back({item.name, item.report.note});
      if (workspace_.keeps_hashes()) planned_from_.add(as_bytes(item.name + '\0' + item.report.note + '\0'));
    }
    return notes;
  }

  Outcome commit() {
    ItemOutcome whole;
    keeping_errors(whole, [&] {
      whole.errors = find_conflicts(workspace_.disk(), outcome_, settings_.protect);
      if (whole.errors.empty() && settings_.before_commit) settings_.before_commit(outcome_);
    });
    if (!whole.errors.empty() || settings_.trial) {
      outcome_.items.push_back(std::move(whole));
      return abandon();
    }
    workers_.for_each(staged_.size(), [&](size_t index) {
      const std::unique_ptr<ItemFiles> files = std::move(staged_[index]);
      if (files) keeping_errors(outcome_.items[index], [&] { files->commit(); });
    });
    for (ItemOutcome& item : outcome_.items) item.committed = item.errors.empty();
    return std::move(outcome_);
  }

  /// Ends the run with nothing put in place.
  Outcome abandon() {
    for (size_t index = 0; index < staged_.size(); ++index) {
      if (staged_[index]) keeping_errors(outcome_.items[index], [&] { staged_[index]->take_back(); });
    }
    for (ItemOutcome& item : outcome_.items) {
      // Its text would tell of files that are not there.
      if (!item.trace.written.empty() || !item.trace.removed.empty()) item.report.text.clear();
      item.trace.written.clear();
      item.trace.removed.clear();
    }
    return std::move(outcome_);
  }

  Workspace& workspace_;
  Workers& workers_;
  const RunSettings& settings_;
  Outcome outcome_;
  /// The writes of each entry of outcome_ that succeeded.
  std::vector<std::unique_ptr<ItemFiles>> staged_;
  std::deque<Plan> plans_;
  /// All that planning has seen so far: the key of an item that gives none.
  Hasher planned_from_;
};

}  // namespace

Outcome run_job(Job& job, Workspace& workspace, Workers& workers, const RunSettings& settings) {
  return JobRun(workspace, workers, settings).run(job);
}

void with_context(Workspace& workspace, Workers& workers, const std::function<void(Context&)>& work) {
  ItemFiles files(workspace);
  Diagnostics diagnostics;
  Loader loader(files, diagnostics, workers);
  Report report;
  Context context{files, loader, workers, diagnostics, report};
  work(context);
}

}  // namespace scanloom
