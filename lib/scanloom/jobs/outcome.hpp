#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/jobs/job.hpp"
#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// The exit statuses. Of several, the highest wins.
enum class Status { done = 0, verification_failed = 1, wrong_usage = 2, bad_input = 3 };

/// What came of one item, or of planning a round.
struct ItemOutcome {
  /// Empty for planning.
  std::string name;
  int round = 0;
  /// Stands for all that the item took from planning.
  Hash key = {};
  Trace trace = {};
  Report report = {};
  std::vector<std::string> warnings = {};
  std::vector<Error> errors = {};
  /// Whether it was carried out now, and not taken from an earlier build or left out by a dry run.
  bool ran = false;
  /// Why a build could not take it from the earlier one.
  std::string reason = {};
};

/// What came of a job or a build, in input order.
struct Outcome {
  std::vector<ItemOutcome> items;

  [[nodiscard]] Status status() const;
  /// The `--json` document: the items' own keys, then `status`, `outputs`, `warnings` and `errors`.
  [[nodiscard]] Json document() const;
  /// Make's rule for `targets`, or else for the outputs: every file that was read and folder that was listed.
  [[nodiscard]] std::string depfile(const Disk& disk, const std::vector<std::string>& targets) const;
};

}  // namespace scanloom
