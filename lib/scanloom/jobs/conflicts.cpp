#include "scanloom/jobs/conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace scanloom {
namespace {

/// The job's inputs that any of its outputs may be. Sorting out the rest by inode keeps a large batch quick.
ProtectedFiles inputs_at_risk(const Outcome& outcome) {
  std::vector<uint64_t> replaced;
  bool removes = false;
  for (const ItemOutcome& item : outcome.items) {
    removes |= !item.trace.removed.empty();
    for (const Output& output : item.trace.written) {
      if (item.ran && output.stamp.kind == FileKind::file) replaced.push_back(output.stamp.inode);
    }
  }
  std::ranges::sort(replaced);
  ProtectedFiles inputs;
  for (const ItemOutcome& item : outcome.items) {
    for (const Observation& seen : item.trace.seen) {
      const bool at_risk = removes || seen.of == Observation::Of::failed_read ||
                           std::ranges::binary_search(replaced, seen.stamp.inode);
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
        if (!error && item.ran && (output.stamp.kind == FileKind::file || outputs == &item.trace.removed))
          error = own.objection(output);
        if (error) errors.push_back(std::move(*error));
      }
    }
  }
  return errors;
}

}  // namespace

std::vector<Error> find_conflicts(const Outcome& outcome, const ProtectedFiles* others) {
  struct Claim {
    const ItemOutcome* item;
    Output::Role role;
  };
  std::vector<Error> errors = find_harmed_files(outcome, others);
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

}  // namespace scanloom
