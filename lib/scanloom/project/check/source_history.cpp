#include "scanloom/project/check/source_history.hpp"

#include <algorithm>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

constexpr std::string_view no_source = "none";

using SourceGroups = std::map<std::string, SourceHashes>;

std::optional<std::string> recorded_hash(const GoldenSources& golden, const SourceGroups& groups,
                                         const std::string& source) {
  if (const auto own = golden.own.find(source); own != golden.own.end())
    return own->second == no_source ? std::nullopt : std::optional(own->second);
  for (const std::string& name : golden.groups) {
    if (const auto group = groups.find(name); group != groups.end() && group->second.contains(source))
      return group->second.at(source);
  }
  return std::nullopt;
}

SourceHashes sources_of_groups(const std::set<std::string>& names, const SourceGroups& groups) {
  SourceHashes all;
  for (const std::string& name : names) {
    if (const auto group = groups.find(name); group != groups.end())
      all.insert(group->second.begin(), group->second.end());
  }
  return all;
}

/// `recorded` may be several hashes.
bool is_same_source(const std::string& recorded, const std::optional<std::string>& now) {
  return now && recorded.find(*now) != std::string::npos;
}

}  // namespace

SourceHistory::SourceHistory(const Project& project, const BuildResult& built, SourceRecord record)
    : project_(project), record_(std::move(record)), graph_(project, built) {}

const std::set<std::string>& SourceHistory::differences_of_groups(const std::set<std::string>& before,
                                                                  const std::set<std::string>& now) {
  const auto [entry, is_new] = group_differences_.try_emplace({before, now});
  if (!is_new) return entry->second;
  std::vector<std::pair<std::string, std::string>> facts;
  std::ranges::set_symmetric_difference(sources_of_groups(before, record_.groups),
                                        sources_of_groups(now, graph_.groups()), std::back_inserter(facts));
  for (const auto& fact : facts) entry->second.insert(fact.first);
  return entry->second;
}

bool SourceHistory::is_on_record(const std::string& source, const std::string& hash) {
  if (!recorded_) {
    recorded_.emplace();
    for (const auto& golden : record_.goldens)
      recorded_->insert(golden.second.own.begin(), golden.second.own.end());
    for (const auto& group : record_.groups) recorded_->insert(group.second.begin(), group.second.end());
  }
  return recorded_->contains({source, hash});
}

/// A file that is newly used is among them, unless another edit can have brought it in as it always was. One
/// that is no longer used is among them if it was deleted.
std::set<std::string> SourceHistory::changed_sources(Files& files, const GoldenSources& before,
                                                     const GoldenSources& now) {
  std::set<std::string> candidates = differences_of_groups(before.groups, now.groups);
  for (const SourceHashes* own : {&before.own, &now.own}) {
    for (const auto& fact : *own) candidates.insert(fact.first);
  }
  std::set<std::string> changed;
  std::set<std::string> newly_used;
  std::set<std::string> other_steps;
  for (const std::string& source : candidates) {
    const std::optional<std::string> old_hash = recorded_hash(before, record_.groups, source);
    const std::optional<std::string> hash = recorded_hash(now, graph_.groups(), source);
    if (old_hash && hash) {
      if (!is_same_source(*old_hash, hash)) changed.insert(source);
    } else if (ProvenanceGraph::is_step(source)) {
      if (old_hash || hash) other_steps.insert(source);
    } else if (hash) {
      (is_on_record(source, *hash) ? newly_used : changed).insert(source);
    } else if (old_hash && !files.is_file(source)) {
      changed.insert(source);
    }
  }
  return !changed.empty() ? changed : !other_steps.empty() ? other_steps : newly_used;
}

std::set<std::string> SourceHistory::sources_changed_since(Files& files, const GoldenSources& before) {
  SourceHashes all = before.own;
  all.merge(sources_of_groups(before.groups, record_.groups));
  std::set<std::string> changed;
  for (const auto& [source, hash] : all) {
    if (hash != no_source && !is_same_source(hash, graph_.hash_now(files, source))) changed.insert(source);
  }
  return changed;
}

std::string SourceHistory::explain(Files& files, const std::string& place, Comparison& result) {
  const auto entry = record_.goldens.find(result.name);
  const Provenance none;
  const Provenance& now = place.empty() ? none : graph_.of(files, place);
  result.renumbered &= !now.palette.empty();
  if (entry == record_.goldens.end() || result.verdict == Verdict::added)
    return result.renumbered ? now.palette : "";

  const std::set<std::string> changed = place.empty() ? sources_changed_since(files, entry->second)
                                                      : changed_sources(files, entry->second, now.sources);
  std::set<std::string> paths;
  for (const std::string& source : changed)
    paths.insert(ProvenanceGraph::is_step(source) ? project_.file : source);
  // An output with unchanged sources goes when its step stops being golden.
  if (place.empty() && paths.empty()) paths.insert(project_.file);
  result.sources.emplace(paths.begin(), paths.end());
  std::ranges::sort(*result.sources, natural_less);

  const bool own_edit =
      std::ranges::any_of(changed, [&](const std::string& source) { return now.direct.contains(source); });
  const bool on_palette = !now.palette.empty() && !now.reads_other_outputs && result.pixels > 0 &&
                          project_.disk.real(now.palette) != place;
  result.renumbered = !own_edit && !changed.empty() && (result.renumbered || on_palette);
  return result.renumbered ? now.palette : "";
}

SourceRecord SourceHistory::updated(Files& files, const std::map<std::string, std::string>& renewed,
                                    const std::set<std::string>& kept) {
  SourceRecord next;
  for (const auto& [name, place] : renewed) next.goldens[name] = graph_.of(files, place).sources;
  for (const auto& golden : next.goldens) {
    for (const std::string& group : golden.second.groups) {
      if (!next.groups.contains(group)) next.groups[group] = graph_.groups().at(group);
    }
  }
  const SourceGroups renewed_groups = next.groups;
  for (const auto& [name, before] : record_.goldens) {
    if (!kept.contains(name) || renewed.contains(name)) continue;
    GoldenSources& stays = next.goldens[name] = before;
    for (const std::string& group : before.groups) {
      if (!renewed_groups.contains(group)) {
        next.groups.try_emplace(group, record_.groups[group]);
        continue;
      }
      // The group moves on without this golden, which keeps the old hashes as its own.
      for (const std::string& source : differences_of_groups({group}, {group}))
        stays.own.try_emplace(source,
                              recorded_hash(before, record_.groups, source).value_or(std::string(no_source)));
    }
  }
  return next;
}

}  // namespace scanloom
