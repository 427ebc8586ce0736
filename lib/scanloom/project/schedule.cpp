#include "scanloom/project/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"

namespace scanloom {

Schedule::Schedule(const Project& project)
    : project_(project),
      out_among_inputs_(std::ranges::any_of(
          project.steps, [&](const Step& step) { return project.has_out_among_inputs(step); })),
      old_claims_(project.steps.size()) {
  for (size_t step = 0; step < project.steps.size(); ++step) unended_.insert(unended_.end(), step);
}

Schedule::Claim& Schedule::claim_on(const std::string& place) {
  if (!is_under(place, project_.real_out)) claims_outside_out_ = true;
  // Few are there already, so a copy in vain costs less than looking first.
  char* const name = static_cast<char*>(arena_.allocate(place.size(), 1));
  return claims_[{name, place.copy(name, place.size())}];
}

std::optional<Schedule::Claim> Schedule::find_claim(const std::string& place) const {
  if (!claims_outside_out_ && !is_under(place, project_.real_out)) return std::nullopt;
  const std::shared_lock lock(mutex_);
  const auto found = claims_.find(place);
  if (found == claims_.end() || (found->second.step == nobody && !found->second.old)) return std::nullopt;
  return found->second;
}

void Schedule::add_old_output(const std::string& place, bool released) {
  claim_on(place) = {.old = true, .released = released};
}

void Schedule::add_old_outputs(size_t step, const Outcome& last) {
  if (claims_.empty()) claims_.reserve(last.items.size());
  for_each_owned_output(last, [&](const ItemOutcome&, const Output& output) {
    *old_claims_[step].emplace_back(&claim_on(output.place)) = {.old = true};
  });
}

bool Schedule::is_old_output(const std::string& place) const {
  return find_claim(place).value_or(Claim{}).old;
}

void Schedule::respell_old_output(const Output& output) {
  if (output.stat.kind != FileKind::file || is_old_output(output.place)) return;
  const Disk& disk = project_.disk;
  const std::lock_guard lock(mutex_);
  if (!old_files_) {
    old_files_.emplace(disk);
    for (const auto& [place, claim] : claims_) {
      if (claim.old) old_files_->add(std::string(place));
    }
  }
  const std::optional<std::string> old = old_files_->old_spelling(output);
  if (!old || claims_.at(*old).step != nobody) return;
  disk.respell(*old, output.place);
  claim_on(output.place).old = true;
}

bool Schedule::must_postpone(const Output& output) const {
  return output.role == Output::Role::own && output.changed && output.stat.kind == FileKind::file &&
         !is_old_output(output.place) && (out_among_inputs_ || !project_.is_in_output_folder(output.place));
}

void Schedule::claim(size_t step, const Outcome& outcome, bool as_before) {
  // Of two steps that write one file, the later is always the one at fault.
  if (StepView view(*this, step); view.may_wait())
    for_each_owned_output(outcome,
                          [&](const ItemOutcome&, const Output& output) { view.wait_for(output.place); });
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<Claim*, bool>> wanted;
  for_each_owned_output(outcome, [&](const ItemOutcome&, const Output& output) {
    const bool shared = output.role == Output::Role::shared;
    Claim& held = as_before ? *old_claims_[step][wanted.size()] : claim_on(output.place);
    wanted.emplace_back(&held, shared);
    if (held.step == nobody || (held.shared && shared)) return;
    throw Error(fmt::format("{} and {} would both write this file", project_.steps[held.step].place,
                            project_.steps[step].place))
        .in(output.path)
        .hint("give them different outputs");
  });
  for (const auto& [held, shared] : wanted) *held = {std::min(held->step, step), shared, held->old};
}

void Schedule::end(size_t step, bool complete) {
  {
    const std::lock_guard lock(mutex_);
    if (!complete) failed_.insert(step);
    any_failed_ = !failed_.empty();
    unended_.erase(step);
    first_unended_ = unended_.empty() ? nobody : *unended_.begin();
  }
  ended_.notify_all();
}

std::vector<size_t> Schedule::running_before(size_t step) const {
  if (first_unended_ >= step) return {};
  const std::shared_lock lock(mutex_);
  return {unended_.begin(), unended_.lower_bound(step)};
}

std::vector<size_t> Schedule::failed_before(size_t step) const {
  if (!any_failed_) return {};
  const std::shared_lock lock(mutex_);
  return {failed_.begin(), failed_.lower_bound(step)};
}

void Schedule::wait_for_end(size_t step) {
  std::shared_lock lock(mutex_);
  ended_.wait(lock, [&] { return !unended_.contains(step); });
}

void Schedule::wait_for_all_before(size_t step) {
  for (const size_t earlier : running_before(step)) wait_for_end(earlier);
}

bool Schedule::StepView::may_wait() const {
  return schedule_.first_unended_ < step_;
}

void Schedule::StepView::wait_for(const std::string& place) {
  if (!may_wait()) return;
  const std::string caseless = without_case(place);
  const auto may_change = [&](const WriteArea& area) { return area.may_change(caseless); };
  for (const size_t earlier : schedule_.running_before(step_)) {
    if (std::ranges::any_of(schedule_.project_.steps[earlier].areas, may_change))
      schedule_.wait_for_end(earlier);
  }
}

bool Schedule::StepView::is_read_later(const std::string& place) const {
  const Project& project = schedule_.project_;
  auto& readers = schedule_.last_readers_;
  std::call_once(schedule_.readers_found_, [&] {
    for (size_t step = 0; step < project.steps.size(); ++step) {
      for (const std::string& path : project.steps[step].reads) readers[project.read_place(path)] = step;
    }
  });
  for (std::string name = place; name != root_of(name); name = parent_folder(name)) {
    if (const auto reader = readers.find(name); reader != readers.end() && reader->second > step_)
      return true;
  }
  return false;
}

template <typename Matches>
const Step* Schedule::StepView::failed_step(Matches&& matches) const {
  for (const size_t earlier : schedule_.failed_before(step_)) {
    const Step& step = schedule_.project_.steps[earlier];
    if (std::ranges::any_of(step.areas, matches)) return &step;
  }
  return nullptr;
}

bool Schedule::StepView::hides(const std::string& place) const {
  const std::optional<Claim> claim = schedule_.find_claim(place);
  return claim && claim->step >= step_ && !claim->released;
}

bool Schedule::StepView::unlists(const std::string& folder, const std::string& place) const {
  // The output folder and the goldens are no part of a folder of art that happens to hold them.
  const Project& project = schedule_.project_;
  if (place == project.real_out) return true;
  if (is_at_or_under(place, project.real_golden) && !is_at_or_under(folder, project.real_golden)) return true;
  const std::optional<Claim> claim = schedule_.find_claim(place);
  // The old output of a step that failed stays in the listing, where reading it names that step.
  return claim && claim->step >= step_ &&
         failed_step([&](const WriteArea& area) { return area.expects(place); }) == nullptr;
}

void Schedule::StepView::check_complete(const std::string& place, bool listing) const {
  const Step* const step = failed_step([&](const WriteArea& area) {
    return listing ? area.file.empty() && area.expects(place)
                   : area.expects(place) || is_at_or_under(area.folder, place);
  });
  if (step == nullptr) return;
  const Disk& disk = schedule_.project_.disk;
  if (!listing && !hides(place) && disk.stat(place).kind != FileKind::absent) return;
  blocker_ = step;
  throw Error(fmt::format("{} needs this, which is not built because {} ({}) failed",
                          schedule_.project_.steps[step_].place, step->place, step->command->name))
      .in(disk.canonical(place));
}

void Schedule::StepView::add_unbuilt(const std::string& folder, std::vector<FolderEntry>& entries) const {
  for (const size_t earlier : schedule_.failed_before(step_)) {
    for (const WriteArea& area : schedule_.project_.steps[earlier].areas) {
      const std::string& output = area.file.empty() ? area.folder : area.file;
      if (!is_under(output, folder)) continue;
      const std::string relative = relative_path(folder, output);
      const std::string name = relative.substr(0, relative.find('/'));
      if (std::ranges::count(entries, name, &FolderEntry::name) == 0)
        entries.push_back({name, name == relative && !area.file.empty() ? FileKind::file : FileKind::folder});
    }
  }
}

void Schedule::StepView::postpone_if_needed(const Output& output, std::unique_ptr<StagedFile>& file) {
  if (!schedule_.must_postpone(output)) return;
  const std::lock_guard lock(schedule_.mutex_);
  schedule_.postponed_.push_back({output.place, std::move(file)});
}

}  // namespace scanloom
