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
  /// As Diagnostics::needs.
  uint8_t needs = 0;
  /// As Item::follows.
  std::vector<std::string> follows = {};
  /// Whether it was carried out now, and not taken from an earlier build or left out by a dry run.
  bool ran = false;
  /// Whether it succeeded and its files were put in place. False for every item of a job that was refused.
  bool committed = false;
  /// Why a build could not take it from the earlier one.
  std::string reason = {};

  /// With `strict`, they are errors.
  void add_warnings(const std::vector<std::string>& given, bool strict);
};

/// What came of a job or a build, in input order.
struct Outcome {
  std::vector<ItemOutcome> items;

  [[nodiscard]] Status status() const;
  /// The `--json` document: the items' own keys, then `status`, `outputs`, `warnings` and `errors`.
  [[nodiscard]] Json document() const;
  /// Each file that was written, once.
  [[nodiscard]] std::vector<std::string> outputs() const;
};

/// Calls `visit` on each output of `outcome` that a build owns.
template <typename Visit>
void for_each_owned_output(const Outcome& outcome, Visit&& visit) {
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      if (output.role != Output::Role::replacement) visit(item, output);
    }
  }
}

}  // namespace scanloom
