#include "scanloom/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <sstream>

#include "scanloom/base/error.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

char lower_letter(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Removes the digits at the start of `text`, and returns them without leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

template <typename Number, typename... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (result.ec != std::errc{} || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view file_text(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error("the text is UTF-16").hint("save it as UTF-8");
  }
  return without_bom(text);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string valid_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 128; })) return std::string(text);
  return *Json::parse(as_bytes(Json(text).dump_line())).get_if<std::string>();
}

bool is_utf8(std::string_view text) {
  return valid_utf8(text) == text;
}

bool has_control_bytes(ByteView bytes) {
  return std::ranges::any_of(bytes, [](uint8_t byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); });
}

Bytes to_bytes(std::string_view text) {
  return {text.begin(), text.end()};
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(white_space)));
  }
  return words;
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), lower_letter);
  return lowered;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_digit(left[0]) && is_digit(right[0])) {
      const std::string_view x = take_digits(left);
      const std::string_view y = take_digits(right);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
      continue;
    }
    const auto x = static_cast<uint8_t>(lower_letter(left[0]));
    const auto y = static_cast<uint8_t>(lower_letter(right[0]));
    if (x != y) return x < y;
    left.remove_prefix(1);
    right.remove_prefix(1);
  }
  return left.empty() != right.empty() ? left.empty() : a < b;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  return parse_whole<int64_t>(text);
}

std::optional<int64_t> parse_integer_or_hex(std::string_view text) {
  const size_t prefix = text.starts_with('$') ? 1 : equal_ignoring_case(text.substr(0, 2), "0x") ? 2 : 0;
  if (prefix == 0) return parse_integer(text);
  return parse_whole<uint32_t>(text.substr(prefix), 16);
}

std::optional<double> parse_number(std::string_view text) {
#ifdef __cpp_lib_to_chars
  const std::optional<double> value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
#else
  // Apple's library has from_chars for whole numbers only.
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  const bool whole =
      text.find_first_not_of("0123456789.eE+-") == std::string_view::npos && stream >> value && stream.eof();
  return whole ? std::optional(value) : std::nullopt;
#endif
}

std::string suggest(std::string_view word, const std::vector<std::string_view>& known) {
  if (known.empty()) return "there are none to choose from";
  word = word.substr(0, 100);
  const auto distance = [&](std::string_view other) { return edit_distance(word, other.substr(0, 100)); };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, word.size() / 3) && distance(nearest) < word.size()) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  constexpr ptrdiff_t most_listed = 30;
  return "use one of " +
         join({known.begin(), known.begin() + std::min(std::ssize(known), most_listed)}, ", ") +
         (std::ssize(known) > most_listed ? ", ..." : "");
}

std::string listed(const std::vector<std::string>& names, size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{} and {} more",
                     join({names.begin(), names.begin() + static_cast<ptrdiff_t>(most)}, ", "),
                     names.size() - most);
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_digit(c) || (lower_letter(c) >= 'a' && lower_letter(c) <= 'z') ||
           std::string_view("_-./,:=+@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  // Both cmd and PowerShell take double quotes, and no name there holds one.
  if (on_windows) return '"' + std::string(word) + '"';
  const std::vector<std::string_view> parts = split(word, '\'');
  return "'" + join({parts.begin(), parts.end()}, R"('\'')") + "'";
}

std::string UniqueNames::take(const std::string& wanted) {
  const auto key = [&](const std::string& name) { return kind_ == Of::files ? lower_case(name) : name; };
  std::string name = wanted;
  while (!last_number_.emplace(key(name), 1).second)
    name = wanted + "-" + std::to_string(++last_number_[key(wanted)]);
  return name;
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace scanloom
