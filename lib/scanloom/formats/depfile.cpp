#include "scanloom/formats/depfile.hpp"

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

std::string depfile_name(const std::string& path) {
  // Make has no escape for these, or none that Ninja reads the same way.
  if (const size_t at = path.find_first_of("\n\r\t;=|\\"); at != std::string::npos) {
    throw Error("a depfile cannot name a file with a line end, a tab or any of ; = | \\")
        .in(path)
        .hint("rename it");
  }
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#' || letter == ':') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string encode_depfile(const std::vector<std::string>& targets, const std::vector<std::string>& sources) {
  std::string rule;
  std::string empty_rules;
  for (const std::string& target : targets) rule.append(rule.empty() ? "" : " ").append(depfile_name(target));
  rule += ':';
  for (const std::string& source : sources) {
    const std::string name = depfile_name(source);
    rule.append(" \\\n  ").append(name);
    empty_rules.append(name).append(":\n");
  }
  return rule + "\n" + empty_rules;
}

}  // namespace scanloom
