#pragma once

#include <string>
#include <vector>

#include "scanloom/jobs/outcome.hpp"

namespace scanloom {

struct StepRecord {
  std::string identity;
  Hash options;
  Hash inputs;
  /// Whether every item succeeded. Only those that did, and whose files were put in place, are stored.
  bool complete = false;
  Outcome outcome = {};
};

/// Where a state was made, as real paths.
struct Origin {
  std::string project;
  std::string out;

  bool operator==(const Origin&) const = default;
};

/// What the last build did.
struct BuildState {
  /// The program that made it, and the output folder as it was named then.
  std::string program;
  std::string out;
  std::vector<StepRecord> steps = {};
  /// Files that we wrote and no stored item stands for, such as the old outputs of an item that failed.
  std::vector<Output> orphans = {};
  /// Version 1 has none, and no places either.
  std::optional<Origin> origin = {};
  /// What a killed build was about to put in place. It is stored apart.
  std::vector<Output> journal = {};
};

Bytes encode_build_state(const BuildState& state);
/// Damaged bytes are an Error.
BuildState decode_build_state(ByteView bytes);

/// A journal is these, one after another, for the outputs that a running build is about to put in place.
Bytes encode_journal_entries(const std::vector<Output>& outputs);
/// Stops at an entry that a kill cut short. The journal of version 1 has no places.
std::vector<Output> decode_journal(ByteView bytes, bool with_places);

}  // namespace scanloom
