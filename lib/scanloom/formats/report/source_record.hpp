#pragma once

// What each golden was made from when it was accepted. Users commit it, so it is sorted, and each fact is a
// line of tab-separated words with a blank line after it: a merge tool takes changes to neighbouring lines
// for a conflict.
//   group      GROUP   SOURCE  HASH   a source of many goldens, listed once
//   source     GOLDEN  SOURCE  HASH   goes before what the golden's groups say; the hash "none" says it was
//   no source through    GOLDEN  GROUP unwatched  GOLDEN                 a data output that has not been
//   adopted yet
// A backslash escapes itself, a tab and line ends.

#include <map>
#include <set>
#include <string>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/diagnostics.hpp"

namespace scanloom {

constexpr std::string_view source_record_name = ".scanloom-sources";

/// By source. A merge may leave one with several hashes, which are joined by spaces.
using SourceHashes = std::map<std::string, std::string>;

struct GoldenSources {
  SourceHashes own = {};
  std::set<std::string> groups = {};
};

struct SourceRecord {
  std::map<std::string, GoldenSources> goldens;
  std::map<std::string, SourceHashes> groups;
  std::set<std::string> unwatched;
};

/// A line that is no fact, such as a merge's conflict marker, is passed over with a warning.
SourceRecord decode_source_record(ByteView bytes, Diagnostics& warnings);
std::string encode_source_record(const SourceRecord& record);

}  // namespace scanloom
