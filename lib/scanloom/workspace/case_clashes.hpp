#pragma once

#include <memory_resource>
#include <unordered_map>

#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// Finds outputs whose names differ only in letter case, on a disk where that makes them one file.
class CaseClashes {
 public:
  CaseClashes(const Disk& disk, size_t expected) : disk_(disk), first_(expected, &arena_) {}

  /// Adds an Error to `errors` if the output clashes with an earlier one. It must outlive this object.
  void add(const Output& output, std::vector<Error>& errors);
  /// Whether any two names were equal, or equal but for case.
  [[nodiscard]] bool any_alike() const { return any_alike_; }

 private:
  const Disk& disk_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::pmr::string, const Output*> first_;
  bool any_alike_ = false;
};

}  // namespace scanloom
