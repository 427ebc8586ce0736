#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "scanloom/project/check/provenance.hpp"

namespace scanloom {

/// Holds the record of what goldens were made from against what they are made from now.
class SourceHistory {
 public:
  SourceHistory(const Project& project, const BuildResult& built, SourceRecord record);

  /// Fills in the sources of a result that differs, and whether a palette alone is the cause. `place` is its
  /// output's real path, or empty when it has none. Returns that palette.
  std::string explain(Files& files, const std::string& place, Comparison& result);

  /// The record with these goldens, by name, made from the sources of the outputs at those places. Of the
  /// others, those in `kept` stay as they were and the rest are dropped.
  SourceRecord updated(Files& files, const std::map<std::string, std::string>& renewed,
                       const std::set<std::string>& kept);

 private:
  std::set<std::string> changed_sources(Files& files, const GoldenSources& before, const GoldenSources& now);
  std::set<std::string> sources_changed_since(Files& files, const GoldenSources& before);
  /// The sources in which two sets of groups may differ, the first of the record and the second of the build.
  const std::set<std::string>& differences_of_groups(const std::set<std::string>& before,
                                                     const std::set<std::string>& now);
  [[nodiscard]] bool is_on_record(const std::string& source, const std::string& hash);

  const Project& project_;
  SourceRecord record_;
  ProvenanceGraph graph_;
  std::map<std::pair<std::set<std::string>, std::set<std::string>>, std::set<std::string>> group_differences_;
  std::optional<std::set<std::pair<std::string, std::string>>> recorded_;
};

}  // namespace scanloom
