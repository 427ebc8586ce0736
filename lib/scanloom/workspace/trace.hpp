#pragma once

#include <string>
#include <vector>

#include "scanloom/base/hash.hpp"
#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// One thing that an item learned from the disk.
struct Observation {
  enum class Of : uint8_t { content, kind, listing, failed_read };

  Of of = Of::content;
  std::string path;
  /// Of the file's bytes or the folder's entries, when the workspace keeps hashes.
  Hash hash = {};
  /// Whole for content; otherwise only the kind counts.
  FileStat stat = {};
  /// Whether an equal stat proves equal content.
  bool settled = false;
  /// The real path that `path` led to.
  std::string place = {};

  [[nodiscard]] bool is_read() const { return of == Of::content || of == Of::failed_read; }
};

struct Output {
  enum class Role : uint8_t { own, shared, replacement, removal };

  std::string path;
  Role role = Role::own;
  Hash hash = {};
  FileStat stat = {};
  /// False when the file had these bytes already.
  bool changed = false;
  /// The real path that `path` led to.
  std::string place = {};
};

/// What one item read and wrote.
struct Trace {
  std::vector<Observation> seen;
  std::vector<Output> written;
  std::vector<Output> removed = {};
};

}  // namespace scanloom
