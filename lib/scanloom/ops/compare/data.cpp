#include "scanloom/ops/compare/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

constexpr int64_t most_of_a_kind = 6;
constexpr size_t most_findings = 40;
constexpr size_t longest_quote = 60;

/// Walks two lists together, and calls `visit` with the positions of each two items that stand for each
/// other. An item that was added or removed has nothing on the other side.
void align_lists(size_t old_count, size_t new_count, const std::function<bool(size_t, size_t)>& equal,
                 const std::function<void(std::optional<size_t>, std::optional<size_t>)>& visit) {
  constexpr size_t farthest_look = 256;
  size_t from = 0;
  size_t to = 0;
  while (from < old_count && to < new_count) {
    // Only the side that has more left can have extra items here.
    const bool shrinks = old_count - from > new_count - to;
    const size_t extra =
        shrinks ? (old_count - from) - (new_count - to) : (new_count - to) - (old_count - from);
    const auto meets_after = [&](size_t skipped) {
      return shrinks ? equal(from + skipped, to) : equal(from, to + skipped);
    };
    size_t skipped = 0;
    while (skipped <= std::min(extra, farthest_look) && !meets_after(skipped)) ++skipped;
    if (skipped > std::min(extra, farthest_look)) {
      visit(from, to);
      skipped = 0;
    }
    for (; skipped > 0; --skipped) shrinks ? visit(from++, {}) : visit({}, to++);
    ++from;
    ++to;
  }
  while (from < old_count) visit(from++, {});
  while (to < new_count) visit({}, to++);
}

/// At most `longest_quote` bytes from `start`, cut between characters.
std::string excerpt(std::string_view text, size_t start = 0) {
  const auto boundary = [&](size_t at) {
    while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
    return std::min(at, text.size());
  };
  const size_t first = boundary(start);
  const size_t end = boundary(first + longest_quote);
  return fmt::format("{}{}{}", first > 0 ? "..." : "", text.substr(first, end - first),
                     end < text.size() ? "..." : "");
}

/// "was A and is B", showing the place where they part.
std::string was_and_is(std::string_view before, std::string_view after, std::string_view quote = "") {
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t start =
      std::max(before.size(), after.size()) > longest_quote ? same - std::min(same, longest_quote / 3) : 0;
  return fmt::format("was {0}{1}{0} and is {0}{2}{0}", quote, excerpt(before, start), excerpt(after, start));
}

bool are_equal_values(const Json& a, const Json& b);

class JsonComparer {
 public:
  using Report = std::function<void(const std::string& kind, const std::function<std::string()>& text)>;
  explicit JsonComparer(Report report) : report_(std::move(report)) {}

  /// `kind` is the last key of `path` that is a word, and no mere `x` or `w`.
  void compare(const Json& before, const Json& after, const std::string& path, const std::string& kind) {
    const auto* old_items = before.get_if<Json::Array>();
    const auto* new_items = after.get_if<Json::Array>();
    if (before.get_if<Json::Object>() != nullptr && after.get_if<Json::Object>() != nullptr)
      return compare_members(before, after, path, kind);
    if (old_items != nullptr && new_items != nullptr && !(is_tuple(*old_items) && is_tuple(*new_items)))
      return compare_items(*old_items, *new_items, path, kind);
    if (are_equal_values(before, after)) return;
    report_(kind, [&] {
      return (path.empty() ? "it" : path) + " " + was_and_is(before.dump_line(), after.dump_line());
    });
  }

 private:
  /// A position or size, which reads best whole.
  static bool is_tuple(const Json::Array& items) {
    return items.size() <= 4 && std::ranges::all_of(items, [](const Json& item) {
             return item.get_if<Json::Array>() == nullptr && item.get_if<Json::Object>() == nullptr;
           });
  }

  void report_lone(const Json& value, const std::string& path, const std::string& what) {
    report_(what, [&] { return fmt::format("{} was {}: {}", path, what, excerpt(value.dump_line())); });
  }

  void compare_members(const Json& before, const Json& after, const std::string& path,
                       const std::string& kind) {
    const std::string start = path.empty() ? "" : path + ".";
    std::map<std::string_view, const Json*> unmatched;
    for (const Json::Member& member : *before.get_if<Json::Object>()) unmatched[member.key] = &member.value;
    for (const Json::Member& member : *after.get_if<Json::Object>()) {
      if (const auto old = unmatched.extract(member.key)) {
        compare(*old.mapped(), member.value, start + member.key,
                member.key.size() > 1 || kind.empty() ? member.key : kind);
      } else {
        report_lone(member.value, start + member.key, "added");
      }
    }
    for (const auto& [key, value] : unmatched) report_lone(*value, start + std::string(key), "removed");
  }

  void compare_items(const Json::Array& before, const Json::Array& after, const std::string& path,
                     const std::string& kind) {
    const auto at = [&](size_t index) { return fmt::format("{}[{}]", path, index); };
    align_lists(
        before.size(), after.size(),
        [&](size_t from, size_t to) { return are_equal_values(before[from], after[to]); },
        [&](std::optional<size_t> from, std::optional<size_t> to) {
          if (from && to) return compare(before[*from], after[*to], at(*to), kind);
          if (to) report_lone(after[*to], at(*to), "added");
          if (from) report_lone(before[*from], at(*from), "removed");
        });
  }

  Report report_;
};

bool are_equal_values(const Json& a, const Json& b) {
  const auto* items = a.get_if<Json::Array>();
  if (items != nullptr && b.get_if<Json::Array>() != nullptr)
    return std::ranges::equal(*items, *b.get_if<Json::Array>(), are_equal_values);
  if (a.get_if<Json::Object>() != nullptr && b.get_if<Json::Object>() != nullptr) {
    bool equal = true;
    JsonComparer([&](const auto& /*kind*/, const auto& /*text*/) { equal = false; }).compare(a, b, "", "");
    return equal;
  }
  if (a.get_if<int64_t>() != nullptr && b.get_if<int64_t>() != nullptr)
    return *a.get_if<int64_t>() == *b.get_if<int64_t>();
  const auto number = [](const Json& value) -> std::optional<double> {
    if (const auto* whole = value.get_if<int64_t>()) return static_cast<double>(*whole);
    return value.get_if<double>() != nullptr ? std::optional(*value.get_if<double>()) : std::nullopt;
  };
  return number(a) && number(b) ? number(a) == number(b) : a.dump_line() == b.dump_line();
}

}  // namespace

bool Findings::skips(const std::string& kind) {
  const auto counted_so_far = count_of_kind_.find(kind);
  const bool full = kept_.size() == most_findings ||
                    (counted_so_far != count_of_kind_.end() && counted_so_far->second == most_of_a_kind);
  total_ += full ? 1 : 0;
  return full;
}

void Findings::add(const std::string& kind, std::string text) {
  if (skips(kind)) return;
  ++total_;
  ++count_of_kind_[kind];
  kept_.push_back(std::move(text));
}

std::vector<std::string> Findings::lines() const {
  std::vector<std::string> lines = kept_;
  if (total_ > std::ssize(kept_))
    lines.push_back("and " + counted(total_ - std::ssize(kept_), "more difference"));
  return lines;
}

void compare_json(const Json& expected, const Json& actual, Findings& findings, const std::string& lead) {
  JsonComparer([&](const std::string& kind, const std::function<std::string()>& text) {
    if (!findings.skips(kind)) findings.add(kind, lead + text());
  }).compare(expected, actual, "", "");
}

void compare_text(std::string_view expected, std::string_view actual, Findings& findings) {
  const std::vector<std::string_view> before = split_lines(expected);
  const std::vector<std::string_view> after = split_lines(actual);
  align_lists(
      before.size(), after.size(), [&](size_t from, size_t to) { return before[from] == after[to]; },
      [&](std::optional<size_t> from, std::optional<size_t> to) {
        if (from && to)
          return findings.add(
              "changed", fmt::format("line {} {}", *to + 1, was_and_is(before[*from], after[*to], "\"")));
        if (to) findings.add("added", fmt::format("line {} was added: \"{}\"", *to + 1, excerpt(after[*to])));
        if (from)
          findings.add("removed",
                       fmt::format("line {} was removed: \"{}\"", *from + 1, excerpt(before[*from])));
      });
}

void compare_bytes(ByteView expected, ByteView actual, Findings& findings) {
  const size_t shared = std::min(expected.size(), actual.size());
  const size_t first = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  if (first < shared) {
    findings.add("byte",
                 fmt::format("byte {} was {:#04x} and is {:#04x}", first, expected[first], actual[first]));
    int64_t count = 0;
    size_t last = first;
    for (size_t at = first + 1; at < shared; ++at) {
      if (expected[at] == actual[at]) continue;
      ++count;
      last = at;
    }
    if (count > 0)
      findings.add("byte", fmt::format("{} bytes differ in all, up to byte {}", count + 1, last));
  }
  if (expected.size() != actual.size()) {
    findings.add("size",
                 fmt::format("it had {} and has {}{}", counted(std::ssize(expected), "byte"), actual.size(),
                             first == shared ? fmt::format(", the same before byte {}", shared) : ""));
  }
}

}  // namespace scanloom
