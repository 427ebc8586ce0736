#include "scanloom/project/freshness.hpp"

namespace scanloom {
namespace {

std::string describe_change(const Observation& seen, const Disk& disk) {
  if (seen.of == Observation::Of::listing) return "the files in " + seen.path + " changed";
  if (seen.stamp.kind == FileKind::absent) return seen.path + " appeared";
  return seen.path + (disk.stamp(seen.path).kind == FileKind::absent ? " is gone" : " changed");
}

}  // namespace

Freshness::Freshness(StepRecord& record, std::string doubt, bool strict, const Workspace& workspace)
    : record_(record), doubt_(std::move(doubt)), strict_(strict), workspace_(workspace) {}

std::string Freshness::why_stale(ItemOutcome& old) {
  if (strict_ && !old.warnings.empty()) return "it gave a warning";
  for (Observation& seen : old.trace.seen) {
    const std::pair before{seen.stamp, seen.settled};
    if (!workspace_.still_holds(seen)) return describe_change(seen, workspace_.disk());
    if (before != std::pair{seen.stamp, seen.settled}) restamped_ = true;
  }
  for (Output& output : old.trace.written) {
    const Stamp before = output.stamp;
    if (!workspace_.is_intact(output)) {
      const bool gone = workspace_.disk().stamp(output.path).kind == FileKind::absent;
      return output.path + (gone ? " was deleted" : " was altered");
    }
    if (before != output.stamp) restamped_ = true;
  }
  return "";
}

bool Freshness::all_stand(Workers& workers) {
  constexpr size_t items_a_task = 64;
  std::vector<ItemOutcome>& items = record_.outcome.items;
  std::atomic<bool> standing = doubt_.empty() && record_.complete;
  workers.for_each((items.size() + items_a_task - 1) / items_a_task, [&](size_t task) {
    const size_t end = std::min(items.size(), (task + 1) * items_a_task);
    for (size_t index = task * items_a_task; index < end && standing; ++index) {
      if (!why_stale(items[index]).empty()) standing = false;
    }
  });
  return standing;
}

void Freshness::index_items() {
  for (ItemOutcome& old : record_.outcome.items) {
    const auto placed = items_.try_emplace({old.round, old.name}, &old);
    if (!placed.second) placed.first->second = nullptr;
  }
}

bool Freshness::reuse(ItemOutcome& item) {
  const auto found = items_.find({item.round, item.name});
  ItemOutcome* const old = found == items_.end() ? nullptr : found->second;
  item.reason = !doubt_.empty()  ? doubt_
                : old == nullptr ? item.name + " is new, or failed last time"
                                 : why_stale(*old);
  if (item.reason.empty() && old->key != item.key) item.reason = "the step's inputs changed";
  if (!item.reason.empty()) return false;
  item.trace = old->trace;
  item.report = old->report;
  item.warnings = old->warnings;
  return true;
}

}  // namespace scanloom
