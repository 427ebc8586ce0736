#include "scanloom/workspace/protected_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"

namespace scanloom {

void ProtectedFiles::add_inputs(const Trace& trace, bool replaceable) {
  for (const Observation& seen : trace.seen) {
    if (seen.is_read()) add_input(seen, replaceable);
  }
}

void ProtectedFiles::add_input(const Observation& seen, bool replaceable) {
  const Use use = replaceable ? Use::replaceable_input : Use::input;
  Entry& entry = by_place_.try_emplace(seen.place, Entry{seen.path, use}).first->second;
  if (entry.path != seen.path) entry.other_name = seen.path;
  if (entry.path != seen.path || !replaceable) entry.use = Use::input;
  if (seen.stat.inode != 0) by_identity_.try_emplace(seen.stat.identity(), entry);
}

void ProtectedFiles::add_outputs(const Trace& trace) {
  for (const Output& output : trace.written)
    by_place_.try_emplace(output.place, Entry{output.path, Use::output});
}

void ProtectedFiles::add_tree(const std::string& place, Error objection) {
  trees_.emplace_back(place, std::move(objection));
}

bool ProtectedFiles::contains(const std::string& place) const {
  return by_place_.contains(place) ||
         std::ranges::any_of(trees_, [&](const auto& tree) { return is_at_or_under(place, tree.first); });
}

std::optional<Error> ProtectedFiles::objection(const Output& output) const {
  const auto placed = by_place_.find(output.place);
  const Entry* entry = placed == by_place_.end() ? nullptr : &placed->second;
  if (entry == nullptr && output.role == Output::Role::own) {
    const auto same = by_identity_.find(output.stat.identity());
    if (same != by_identity_.end()) entry = &same->second;
  }
  if (entry == nullptr) {
    const auto tree = std::ranges::find_if(
        trees_, [&](const auto& each) { return is_at_or_under(output.place, each.first); });
    return tree == trees_.end() ? std::nullopt : std::optional(tree->second.in(output.path));
  }
  if (entry->use == Use::output)
    return Error("two of the outputs are this one file").in(output.path).hint("give them different names");
  if (output.role == Output::Role::own || (output.role == Output::Role::shared && output.changed)) {
    return Error(fmt::format("this output would overwrite the input {}", entry->path))
        .in(output.path)
        .hint("choose another output");
  }
  if (output.role == Output::Role::shared ||
      (entry->use == Use::replaceable_input && entry->path == output.path))
    return std::nullopt;
  const std::string& name =
      entry->path == output.path && !entry->other_name.empty() ? entry->other_name : entry->path;
  return Error(fmt::format("this is also read as the input {}, so it is not {}", name,
                           output.role == Output::Role::removal ? "deleted" : "replaced"))
      .in(output.path)
      .hint(name == output.path ? "keep sources and goldens apart" : "remove the link between them");
}

void ProtectedFiles::check(const Output& output) const {
  if (const std::optional<Error> error = objection(output)) throw Error(*error);
}

}  // namespace scanloom
