#include "scanloom/formats/report/source_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

constexpr std::string_view record_escapes = "\\\t\n\r";
constexpr std::string_view record_escape_letters = "\\tnr";

std::string record_line(std::initializer_list<std::string_view> words) {
  std::string line;
  for (const std::string_view word : words) {
    line += line.empty() ? "" : "\t";
    for (const char c : word) {
      const size_t escape = record_escapes.find(c);
      line += escape == std::string_view::npos ? std::string{c}
                                               : std::string{'\\', record_escape_letters[escape]};
    }
  }
  return line;
}

std::vector<std::string> record_words(std::string_view line) {
  std::vector<std::string> words(1);
  for (size_t at = 0; at < line.size(); ++at) {
    const size_t escape = line[at] == '\\' && at + 1 < line.size() ? record_escape_letters.find(line[at + 1])
                                                                   : std::string_view::npos;
    if (escape != std::string_view::npos) {
      words.back() += record_escapes[escape];
      ++at;
    } else if (line[at] == '\t') {
      words.emplace_back();
    } else {
      words.back() += line[at];
    }
  }
  return words;
}

bool add_record_fact(const std::vector<std::string>& words, SourceRecord& record) {
  const std::string& kind = words[0];
  if ((kind == "group" || kind == "source") && words.size() == 4) {
    std::string& hashes =
        (kind == "group" ? record.groups[words[1]] : record.goldens[words[1]].own)[words[2]];
    hashes += (hashes.empty() ? "" : " ") + words[3];
  } else if (kind == "through" && words.size() == 3) {
    record.goldens[words[1]].groups.insert(words[2]);
  } else if (kind == "unwatched" && words.size() == 2) {
    record.unwatched.insert(words[1]);
  } else {
    return false;
  }
  return true;
}

}  // namespace

SourceRecord decode_source_record(ByteView bytes, Diagnostics& warnings) {
  SourceRecord record;
  int number = 0;
  int first_stray = 0;
  for (const std::string_view line : split_lines(file_text(bytes))) {
    ++number;
    if (trim(line).empty() || line.starts_with('#')) continue;
    if (!add_record_fact(record_words(trim(line)), record) && first_stray == 0) first_stray = number;
  }
  if (first_stray > 0) {
    warnings.warn(fmt::format(
        "line {} is left from a merge, or damaged, and is passed over; --update writes the file anew",
        first_stray));
  }
  return record;
}

std::string encode_source_record(const SourceRecord& record) {
  std::vector<std::string> lines{
      "# Written by `scanloom check --update`: what each golden was made from. Commit it with the goldens."};
  for (const auto& [group, hashes] : record.groups) {
    for (const auto& [source, hash] : hashes) lines.push_back(record_line({"group", group, source, hash}));
  }
  for (const auto& [golden, sources] : record.goldens) {
    for (const auto& [source, hash] : sources.own)
      lines.push_back(record_line({"source", golden, source, hash}));
    for (const std::string& group : sources.groups) lines.push_back(record_line({"through", golden, group}));
  }
  for (const std::string& golden : record.unwatched) lines.push_back(record_line({"unwatched", golden}));
  std::ranges::sort(lines);
  return join(lines, "\n\n") + "\n";
}

}  // namespace scanloom
