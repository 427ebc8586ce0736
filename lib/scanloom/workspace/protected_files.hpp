#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// The files that a run may not write or delete, under any name or link. Every writer asks this first.
class ProtectedFiles {
 public:
  /// The files that an item read or tried to read. With `replaceable`, one that was read by a single name may
  /// be replaced or removed by that name, as accepting a golden does.
  void add_inputs(const Trace& trace, bool replaceable = false);
  void add_input(const Observation& seen, bool replaceable = false);
  /// The files that the run has written already.
  void add_outputs(const Trace& trace);
  /// A real path and all below it, and what to say of an output there.
  void add_tree(const std::string& place, Error objection);

  [[nodiscard]] bool contains(const std::string& place) const;
  /// Why the output may not be written, if so.
  [[nodiscard]] std::optional<Error> objection(const Output& output) const;
  /// Throws the objection, if there is one.
  void check(const Output& output) const;

 private:
  enum class Use : uint8_t { input, replaceable_input, output };
  struct Entry {
    std::string path;
    Use use = Use::input;
    std::string other_name = {};
  };

  std::unordered_map<std::string, Entry> by_place_;
  /// By device and inode, for the names that a real path does not unite: hard links, mounts and letter case.
  std::map<std::pair<uint64_t, uint64_t>, Entry> by_identity_;
  std::vector<std::pair<std::string, Error>> trees_;
};

}  // namespace scanloom
