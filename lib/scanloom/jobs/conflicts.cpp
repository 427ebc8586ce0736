#include "scanloom/jobs/conflicts.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>

namespace scanloom {

std::vector<Error> find_overwritten_inputs(const Outcome& writer, const Outcome& reader) {
  std::map<std::pair<uint64_t, uint64_t>, const Output*> replaced;
  for (const ItemOutcome& item : writer.items) {
    for (const Output& output : item.trace.written) {
      if (item.ran && output.role == Output::Role::own && output.stamp.kind == FileKind::file) {
        replaced[{output.stamp.device, output.stamp.inode}] = &output;
      }
    }
  }
  std::vector<Error> errors;
  for (const ItemOutcome& item : reader.items) {
    for (const Observation& seen : item.trace.seen) {
      const auto found = replaced.find({seen.stamp.device, seen.stamp.inode});
      if (found == replaced.end()) continue;
      errors.push_back(Error(fmt::format("this output would overwrite the input {}", seen.path))
                           .in(found->second->path)
                           .hint("choose another output"));
      replaced.erase(found);
    }
  }
  return errors;
}

std::vector<Error> find_conflicts(const Outcome& outcome, const Disk& disk) {
  struct Claim {
    const ItemOutcome* item;
    Output::Role role;
  };
  std::vector<Error> errors = find_overwritten_inputs(outcome, outcome);
  std::unordered_map<std::string, Claim> claims(outcome.items.size());
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      const auto placed = claims.try_emplace(disk.canonical(output.path), Claim{&item, output.role});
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
