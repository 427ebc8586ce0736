#pragma once

#include <map>
#include <optional>
#include <string>

#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// Finds which of some files an output would replace under another spelling: `Hero` by `hero`, on a disk that
/// ignores letter case. Places are real paths.
class Respellings {
 public:
  explicit Respellings(const Disk& disk) : disk_(disk) {}

  void add(const std::string& place);
  /// The output has the stat of the file that it replaces, or has replaced.
  [[nodiscard]] std::optional<std::string> old_spelling(const Output& output) const;

 private:
  const Disk& disk_;
  std::multimap<std::pair<uint64_t, uint64_t>, std::string> by_identity_;
};

}  // namespace scanloom
