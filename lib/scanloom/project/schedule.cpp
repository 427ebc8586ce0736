#include "scanloom/project/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/jobs/batch.hpp"

namespace scanloom {

bool Schedule::Area::touches(const std::string& path) const {
  if (path == folder || is_under(folder, path)) return true;
  if (!is_under(path, folder)) return false;
  return stem.empty() || path.starts_with(stem) || normal_path(parent_folder(path)) == folder;
}

Schedule::Schedule(const Project& project) : project_(project), phases_(project.steps.size()) {
  for (const Step& step : project.steps) {
    std::vector<Area>& areas = areas_.emplace_back();
    for (const std::string& path : step.writes) {
      if (names_a_file(path)) {
        areas.push_back({normal_path(parent_folder(path)), without_extension(path)});
      } else {
        areas.push_back({normal_path(path), ""});
      }
    }
  }
}

Schedule::Claim& Schedule::claim_on(const std::string& path) {
  if (!is_under(path, project_.out)) claims_outside_out_ = true;
  return claims_[path];
}

bool Schedule::is_output(const std::string& path) const {
  const std::shared_lock lock(mutex_);
  return claims_.contains(path);
}

bool Schedule::is_claimed(const std::string& path) const {
  const std::shared_lock lock(mutex_);
  const auto found = claims_.find(path);
  return found != claims_.end() && found->second.step != nobody;
}

void Schedule::claim(size_t step, const Outcome& outcome) {
  // Of two steps that write one file, the later is always the one at fault.
  Turn turn(*this, step);
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) turn.wait_for(output.path);
  }
  const std::lock_guard lock(mutex_);
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      if (output.role == Output::Role::replacement) continue;
      const bool shared = output.role == Output::Role::shared;
      Claim& held = claim_on(output.path);
      if (held.step != nobody && !(held.shared && shared)) {
        throw Error(fmt::format("{} and {} would both write this file", project_.steps[held.step].place,
                                project_.steps[step].place))
            .in(output.path)
            .hint("give them different outputs");
      }
      held = {std::min(held.step, step), shared};
    }
  }
}

void Schedule::end(size_t step, bool complete) {
  {
    const std::lock_guard lock(mutex_);
    phases_[step] = complete ? Phase::complete : Phase::incomplete;
  }
  ended_.notify_all();
}

bool Schedule::may_write(size_t step, const std::string& path) const {
  return std::ranges::any_of(areas_[step], [&](const Area& area) { return area.touches(path); });
}

void Schedule::wait_for_end(size_t step) {
  std::shared_lock lock(mutex_);
  ended_.wait(lock, [&] { return phases_[step] != Phase::running; });
}

void Schedule::wait_for_all_before(size_t step) {
  for (size_t earlier = 0; earlier < step; ++earlier) wait_for_end(earlier);
}

void Schedule::Turn::wait_for(const std::string& path) {
  for (size_t earlier = 0; earlier < step_; ++earlier) {
    if (schedule_.phases_[earlier] == Phase::running && schedule_.may_write(earlier, path))
      schedule_.wait_for_end(earlier);
  }
}

bool Schedule::Turn::hides(const std::string& path) const {
  if (!schedule_.claims_outside_out_ && !is_under(path, schedule_.project_.out)) return false;
  const std::shared_lock lock(schedule_.mutex_);
  const auto found = schedule_.claims_.find(path);
  return found != schedule_.claims_.end() && found->second.step >= step_;
}

void Schedule::Turn::check_complete(const std::string& path) const {
  for (size_t earlier = 0; earlier < step_; ++earlier) {
    if (schedule_.phases_[earlier] != Phase::incomplete || !schedule_.may_write(earlier, path)) continue;
    if (!hides(path) && schedule_.project_.disk.stamp(path).kind == FileKind::file) return;
    const Step& step = schedule_.project_.steps[earlier];
    blocker_ = &step;
    throw Error(fmt::format("this is not built, because {} ({}) failed", step.place, step.command->name))
        .in(path);
  }
}

}  // namespace scanloom
