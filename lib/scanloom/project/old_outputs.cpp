#include "scanloom/project/old_outputs.hpp"

#include <algorithm>
#include <unordered_set>

#include "scanloom/base/path.hpp"
#include "scanloom/project/output_folder.hpp"
#include "scanloom/workspace/respellings.hpp"

namespace scanloom {
namespace {

/// The real paths of what the steps read and listed in this build.
std::set<std::string_view> places_seen(const std::vector<StepRun>& runs) {
  std::set<std::string_view> places;
  for (const StepRun& run : runs) {
    for (const ItemOutcome& item : run.now.outcome.items) {
      for (const Observation& seen : item.trace.seen) {
        if (seen.of != Observation::Of::kind) places.insert(seen.place);
      }
    }
  }
  return places;
}

}  // namespace

OldOutputs::OldOutputs(const Project& project, bool dry_run)
    : project_(project), dry_run_(dry_run), workspace_(project.disk, project.out) {}

void OldOutputs::add(const Output& output, Maker maker) {
  Entry& entry = by_place_[output.place];
  entry.versions.push_back(output);
  entry.maker = std::max(entry.maker, maker);
}

bool OldOutputs::is_intact(Entry& entry) const {
  const auto intact =
      std::ranges::find_if(entry.versions, [&](Output& output) { return workspace_.is_intact(output); });
  if (intact == entry.versions.end()) return false;
  std::iter_swap(intact, entry.versions.begin());
  return true;
}

bool OldOutputs::is_there(const Output& output) const {
  const Location now = project_.disk.locate(output.path);
  return now.place == output.place && now.stat.kind == FileKind::file;
}

void OldOutputs::add_orphans(const std::vector<Output>& outputs, Schedule& schedule) {
  for (const Output& output : outputs) add(output, Maker::unknown);
  std::set<std::string> named;
  for (const Step& step : project_.steps) {
    for (const std::string& path : step.reads) named.insert(project_.disk.real(path));
  }
  for (auto next = by_place_.begin(); next != by_place_.end();) {
    const auto current = next++;
    const std::string& place = current->first;
    Entry& entry = current->second;
    if (!std::ranges::any_of(entry.versions, [&](const Output& output) { return is_there(output); }))
      continue;
    entry.released =
        !project_.is_in_output_folder(place) && !schedule.is_old_output(place) &&
        std::ranges::none_of(project_.steps, [&](const Step& step) { return step.expects(place); });
    if (entry.released && named.contains(place)) {
      by_place_.erase(current);
    } else {
      schedule.add_old_output(place, entry.released);
    }
  }
}

void OldOutputs::add_step(StepRun& run) {
  std::vector<ItemOutcome>& items = run.now.outcome.items;
  // A dry run leaves the later rounds unplanned, but knows a source that is gone from the first.
  const bool planned = dry_run_ && !run.failed();
  std::map<std::string_view, ItemOutcome*> first_round;
  for (ItemOutcome& item : items) {
    if (dry_run_ && item.round == 0) first_round[item.name] = &item;
  }
  // Most are made again or stand. Leaving those out here spares drop_remade the work.
  std::unordered_set<std::string_view> remade(dry_run_ ? 0 : items.size());
  for_each_owned_output(run.now.outcome, [&](const ItemOutcome& item, const Output& output) {
    if (is_reusable(item)) {
      if (!dry_run_ && !run.before.outcome.items.empty()) remade.insert(output.place);
    } else if (Output left = output; workspace_.is_intact(left)) {
      add(left, Maker::unfinished);
    }
  });
  for_each_owned_output(run.before.outcome, [&](const ItemOutcome& old, const Output& output) {
    if (remade.contains(output.place)) return;
    const auto now = old.round == 0 ? first_round.find(old.name) : first_round.end();
    const bool source_gone = planned && !run.blocked && old.round == 0 && now == first_round.end();
    add(output, run.finished || source_gone ? Maker::finished : Maker::unfinished);
    if (now != first_round.end() && !now->second->reason.empty())
      now->second->trace.written.push_back(output);
  });
}

void OldOutputs::drop_remade(const Outcome& outcome) {
  for_each_owned_output(outcome, [&](const ItemOutcome& item, const Output& output) {
    if (is_reusable(item) || dry_run_) by_place_.erase(output.place);
  });
}

void OldOutputs::drop_respelled(const std::vector<StepRun>& runs) {
  Respellings old_files(project_.disk);
  for (const auto& each : by_place_) old_files.add(each.first);
  for (const StepRun& run : runs) {
    for_each_owned_output(run.now.outcome, [&](const ItemOutcome&, const Output& output) {
      if (const std::optional<std::string> old = old_files.old_spelling(output)) by_place_.erase(*old);
    });
  }
}

bool OldOutputs::may_be_made_again(const std::string& place, const Entry& entry,
                                   const std::vector<StepRun>& runs) const {
  if (entry.maker == Maker::unfinished) return true;
  if (entry.maker == Maker::finished) return false;
  const std::string spelled = project_.disk.absolute(entry.versions.front().path);
  const auto holds = [&](const WriteArea& area) {
    return is_under(place, area.folder) || is_under(spelled, area.folder);
  };
  for (size_t index = 0; index < runs.size(); ++index) {
    if (!runs[index].finished && std::ranges::any_of(project_.steps[index].areas, holds)) return true;
  }
  return false;
}

void OldOutputs::remove(const Output& output) const {
  project_.disk.remove_file(project_.disk.canonical(output.place));
  remove_empty_output_folders(project_, parent_folder(output.place));
}

std::vector<std::string> OldOutputs::clean_up(const std::vector<StepRun>& runs,
                                              const ProtectedFiles& inputs) {
  const bool any_failed = std::ranges::any_of(runs, &StepRun::failed);
  const bool any_released =
      std::ranges::any_of(by_place_, [](const auto& each) { return each.second.released; });
  const std::set<std::string_view> seen = any_released ? places_seen(runs) : std::set<std::string_view>{};
  drop_respelled(runs);
  std::vector<std::string> removed;
  for (auto& [place, entry] : by_place_) {
    const bool intact = is_intact(entry);
    const Output& output = entry.versions.front();
    if (!intact && !is_there(output)) {
      if (!dry_run_) remove_empty_output_folders(project_, parent_folder(place));
      continue;
    }
    if (entry.released && seen.contains(place)) continue;
    // A step that failed may have stopped short of naming the file.
    const bool in_doubt = inputs.contains(place) || (any_failed && !project_.is_in_output_folder(place));
    if (entry.released && seen.contains(parent_folder(place))) {
      diagnostics_.warn(
          output.path +
          ": no step makes this any more, but it lies among the inputs, so it is left alone and "
          "not read; delete it, or name the file itself in a step's inputs");
      kept_.push_back(output);
    } else if (in_doubt || may_be_made_again(place, entry, runs)) {
      kept_.push_back(output);
    } else if (!intact) {
      diagnostics_.warn(output.path +
                        ": no step makes this any more, but it was changed since, so it is left alone" +
                        (entry.released ? "" : " and never read; delete it or move it away"));
      if (!entry.released) kept_.push_back(output);
    } else {
      removed.push_back(output.path);
      if (!dry_run_) remove(output);
    }
  }
  std::ranges::sort(removed);
  return removed;
}

}  // namespace scanloom
