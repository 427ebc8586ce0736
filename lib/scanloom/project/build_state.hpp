#pragma once

#include <string>
#include <vector>

#include "scanloom/jobs/outcome.hpp"

namespace scanloom {

struct StepRecord {
  std::string identity;
  Hash options;
  Hash inputs;
  /// Whether every item succeeded. Only those that did are stored.
  bool complete = false;
  Outcome outcome = {};
};

/// What the last build did.
struct BuildState {
  /// The program that made it, and the output folder as it was named then.
  std::string program;
  std::string out;
  std::vector<StepRecord> steps = {};
  /// Files that we wrote and no stored item stands for, such as the old outputs of an item that failed.
  std::vector<Output> orphans = {};
};

Bytes encode_build_state(const BuildState& state);
/// Damaged bytes are an Error.
BuildState decode_build_state(ByteView bytes);

/// A journal is these, one after another, for the outputs that a running build is about to put in place.
Bytes encode_journal_entries(const std::vector<Output>& outputs);
/// Stops at an entry that a kill cut short.
std::vector<Output> decode_journal(ByteView bytes);

}  // namespace scanloom
