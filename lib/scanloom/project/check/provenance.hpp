#pragma once

// Which of the user's files each output of a build came from, through every earlier step. A source is named
// by its path from the project file, and a step's definition by `#` and its title.

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "scanloom/formats/report/source_record.hpp"
#include "scanloom/project/build.hpp"

namespace scanloom {

struct Provenance {
  GoldenSources sources = {};
  /// Those of them that its own item read, and its step.
  std::set<std::string> direct = {};
  /// A palette on the way that the build makes afresh; may be empty.
  std::string palette = {};
  /// Whether its own item read any output that is no palette.
  bool reads_other_outputs = false;
};

class ProvenanceGraph {
 public:
  /// The project and its build outlive it.
  ProvenanceGraph(const Project& project, const BuildResult& built);

  /// `place` is the real path of an output that was put in place.
  const Provenance& of(Files& files, const std::string& place);
  /// The groups that those answers name.
  [[nodiscard]] const std::map<std::string, SourceHashes>& groups() const { return groups_; }
  /// A source's hash as it is now, whether or not the build read it. Nothing when it is gone.
  std::optional<std::string> hash_now(Files& files, const std::string& source);

  static bool is_step(const std::string& source) { return source.starts_with('#'); }

 private:
  /// A step, and one of its items.
  using Maker = std::pair<size_t, size_t>;

  const Provenance& of_item(Files& files, Maker maker);
  /// What all the items of a round have in common. With `notes`, that includes every item of the round
  /// before.
  const Provenance& of_round(Files& files, size_t step, int round, bool notes);
  void add_reads(Files& files, size_t step, const ItemOutcome& item, Provenance& into);
  void add_palette(const std::string& path, Provenance& into) const;
  /// Moves a long list of sources into a group of this name.
  void shorten(Provenance& provenance, const std::string& group);

  const Project& project_;
  const BuildResult& built_;
  std::unordered_map<std::string, Maker> makers_;
  std::map<Maker, Provenance> items_;
  std::map<std::tuple<size_t, int, bool>, Provenance> rounds_;
  std::map<std::string, SourceHashes> groups_;
  SourceHashes hashes_;
};

}  // namespace scanloom
