#include "scanloom/project/check/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/compared_files.hpp"

namespace scanloom {
namespace {

/// More sources than this are listed once, and not for each golden that has them.
constexpr size_t most_ungrouped_sources = 16;

std::string short_hash(Hash hash) {
  return fmt::format("{:016x}", hash.low);
}

/// A checkout may give text other line ends, and an editor a BOM.
std::string hash_of_source(ByteView bytes, const std::string& path) {
  if (content_by_name(path) == Content::pictures || has_control_bytes(bytes))
    return short_hash(hash_of(bytes));
  Hasher hasher;
  for (const std::string_view line : split_lines(without_bom(as_text(bytes)))) {
    hasher.add(as_bytes(line));
    hasher.add(as_bytes("\n"));
  }
  return short_hash(hasher.result());
}

void add_sources(const Provenance& earlier, Provenance& into) {
  into.sources.own.insert(earlier.sources.own.begin(), earlier.sources.own.end());
  into.sources.groups.insert(earlier.sources.groups.begin(), earlier.sources.groups.end());
  if (into.palette.empty()) into.palette = earlier.palette;
}

std::string path_from_project(const Project& project, const std::string& path) {
  const std::string relative = relative_path(project.disk.absolute("."), project.disk.absolute(path));
  return relative.starts_with('#') ? "./" + relative : relative;
}

}  // namespace

ProvenanceGraph::ProvenanceGraph(const Project& project, const BuildResult& built)
    : project_(project), built_(built) {
  for (size_t step = 0; step < project.steps.size(); ++step) {
    hashes_["#" + project.steps[step].title] =
        short_hash(hash_of(as_bytes(project.steps[step].definition.dump_line())));
    const std::vector<ItemOutcome>& items = built.steps[step].items;
    for_each_owned_output(built.steps[step], [&](const ItemOutcome& item, const Output& output) {
      makers_.try_emplace(output.place, step, &item - items.data());
    });
  }
}

const Provenance& ProvenanceGraph::of(Files& files, const std::string& place) {
  return of_item(files, makers_.at(place));
}

std::optional<std::string> ProvenanceGraph::hash_now(Files& files, const std::string& source) {
  if (const auto known = hashes_.find(source); known != hashes_.end()) return known->second;
  if (is_step(source) || !files.is_file(source)) return std::nullopt;
  return hashes_[source] = hash_of_source(files.read(source), source);
}

void ProvenanceGraph::add_palette(const std::string& path, Provenance& into) const {
  const auto maker = path.empty() ? makers_.end() : makers_.find(project_.disk.real(path));
  if (maker != makers_.end() && project_.steps[maker->second.first].definition.find("base") == nullptr)
    into.palette = path;
}

void ProvenanceGraph::add_reads(Files& files, size_t step, const ItemOutcome& item, Provenance& into) {
  for (const Observation& seen : item.trace.seen) {
    if (seen.of != Observation::Of::content) continue;
    if (const auto maker = makers_.find(seen.place); maker != makers_.end() && maker->second.first < step) {
      add_sources(of_item(files, maker->second), into);
      const bool is_palette = project_.steps[maker->second.first].command->name == "palette" ||
                              content_by_name(seen.path) == Content::palettes;
      if (is_palette) add_palette(seen.path, into);
      into.reads_other_outputs |= !is_palette;
      continue;
    }
    const std::string source = path_from_project(project_, seen.path);
    if (content_by_name(source) == Content::pictures) hashes_.try_emplace(source, short_hash(seen.hash));
    if (const std::optional<std::string> hash = hash_now(files, source)) into.sources.own[source] = *hash;
    into.direct.insert(source);
  }
}

void ProvenanceGraph::shorten(Provenance& provenance, const std::string& group) {
  if (provenance.sources.own.size() <= most_ungrouped_sources) return;
  groups_[group] = std::exchange(provenance.sources.own, {});
  provenance.sources.groups.insert(group);
}

const Provenance& ProvenanceGraph::of_round(Files& files, size_t step, int round, bool notes) {
  const auto [entry, is_new] = rounds_.try_emplace({step, round, notes});
  Provenance& shared = entry->second;
  if (!is_new) return shared;
  const std::string title = "#" + project_.steps[step].title;
  shared.sources.own[title] = hashes_[title];
  shared.direct.insert(title);
  const std::vector<ItemOutcome>& items = built_.steps[step].items;
  for (size_t index = 0; index < items.size(); ++index) {
    const ItemOutcome& item = items[index];
    if (!item.name.empty() && item.round == round - 1 && notes)
      add_sources(of_item(files, {step, index}), shared);
    if (item.name.empty() && item.round == 0) add_reads(files, step, item, shared);
  }
  if (notes) add_palette(project_.steps[step].job->spr_palette(), shared);
  shorten(shared, fmt::format("{}, round {}", title, round + 1));
  return shared;
}

const Provenance& ProvenanceGraph::of_item(Files& files, Maker maker) {
  if (const auto known = items_.find(maker); known != items_.end()) return known->second;
  const std::vector<ItemOutcome>& items = built_.steps[maker.first].items;
  const ItemOutcome& item = items[maker.second];
  Provenance provenance = of_round(files, maker.first, item.follows.empty() ? item.round : 0,
                                   item.round > 0 && item.follows.empty());
  for (size_t index = 0; index < maker.second && !item.follows.empty(); ++index) {
    if (items[index].round == item.round - 1 && std::ranges::count(item.follows, items[index].name) > 0)
      add_sources(of_item(files, {maker.first, index}), provenance);
  }
  add_reads(files, maker.first, item, provenance);
  std::optional<std::string> first_output;
  for (const Output& output : item.trace.written) {
    if (output.role == Output::Role::own)
      first_output = std::min(first_output.value_or(output.path), output.path);
  }
  if (first_output) {
    shorten(provenance, is_under(*first_output, project_.out)
                            ? "$out/" + relative_path(project_.disk.absolute(project_.out),
                                                      project_.disk.absolute(*first_output))
                            : path_from_project(project_, *first_output));
  }
  return items_[maker] = std::move(provenance);
}

}  // namespace scanloom
