#pragma once

#include <unordered_map>

#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// Finds outputs whose names differ only in letter case, on a disk where that makes them one file.
class CaseClashes {
 public:
  explicit CaseClashes(const Disk& disk) : disk_(disk) {}

  /// Adds an Error to `errors` if the output clashes with an earlier one. It must outlive this object.
  void add(const Output& output, std::vector<Error>& errors);

 private:
  const Disk& disk_;
  std::unordered_map<std::string, const Output*> first_;
};

}  // namespace scanloom
