#pragma once

// Text as people type it. Nothing here depends on the locale.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

/// A text file's content without its BOM. UTF-16 is an Error that says to save as UTF-8.
std::string_view file_text(ByteView bytes);

std::string_view without_bom(std::string_view text);
/// The text with U+FFFD for whatever is not UTF-8, as JSON and XML hold it.
std::string valid_utf8(std::string_view text);
bool is_utf8(std::string_view text);

/// Other than white space.
bool has_control_bytes(ByteView bytes);
Bytes to_bytes(std::string_view text);

/// The lines without their LF, CRLF or CR. A final line end starts no new line.
std::vector<std::string_view> split_lines(std::string_view text);
/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of characters between white space.
std::vector<std::string_view> split_words(std::string_view text);
std::string_view trim(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Lowers ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
/// Orders runs of digits by value, so that `walk2` comes before `walk10`.
bool natural_less(std::string_view a, std::string_view b);

/// The whole text as a decimal number, or nothing. Numbers are finite.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);
/// parse_integer, or hexadecimal after `0x` or `$`.
std::optional<int64_t> parse_integer_or_hex(std::string_view text);

/// A hint for a word that is not in `known`: "did you mean ...?" when one is near, else the list.
std::string suggest(std::string_view word, const std::vector<std::string_view>& known);
/// "a", "a, b", or past `most` of them "a, b and 3 more".
std::string listed(const std::vector<std::string>& names, size_t most);
/// The word as this system's shell takes it: in quotes when it needs them.
std::string shell_word(std::string_view word);

/// Hands out names that differ: one that is taken becomes `NAME-2`, `NAME-3`, ...
class UniqueNames {
 public:
  /// Files' names must differ in more than letter case, which some disks ignore.
  enum class Of : uint8_t { keys, files };

  explicit UniqueNames(Of kind) : kind_(kind) {}
  std::string take(const std::string& wanted);

 private:
  Of kind_;
  std::map<std::string, int> last_number_;
};

/// "1 frame", "2 frames".
std::string counted(int64_t count, std::string_view noun);

}  // namespace scanloom
