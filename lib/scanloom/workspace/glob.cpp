#include "scanloom/workspace/glob.hpp"

#include <locale>
#include <optional>
#include <tuple>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// Removes one character, of however many bytes, from the start of `text`. The results sort as their code
/// points do.
std::string take_character(std::string_view& text) {
  size_t size = 1;
  while (size < text.size() && (text[0] & 0xC0) == 0xC0 && (text[size] & 0xC0) == 0x80) ++size;
  std::string character(text.substr(0, size));
  text.remove_prefix(size);
  return character;
}

/// In lower case, and without the `\` that may escape it.
std::string take_literal(std::string_view& pattern) {
  if (pattern.size() > 1 && pattern[0] == '\\') pattern.remove_prefix(1);
  return lower_case(take_character(pattern));
}

bool is_in_class(std::string_view name, char letter) {
  using Class = std::ctype_base;
  static const std::map<std::string_view, Class::mask> classes{
      {"alnum", Class::alnum}, {"alpha", Class::alpha}, {"blank", Class::blank}, {"cntrl", Class::cntrl},
      {"digit", Class::digit}, {"graph", Class::graph}, {"lower", Class::lower}, {"print", Class::print},
      {"punct", Class::punct}, {"space", Class::space}, {"upper", Class::upper}, {"xdigit", Class::xdigit}};
  const auto found = classes.find(name);
  return found != classes.end() &&
         std::use_facet<std::ctype<char>>(std::locale::classic()).is(found->second, letter);
}

/// Removes the `[...]` at the start of `pattern`, and says whether it holds the character. Nothing when it is
/// not closed.
std::optional<bool> take_set(std::string_view& pattern, const std::string& character) {
  const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::string lower = lower_case(character);
  std::string_view rest = pattern.substr(negated ? 2 : 1);
  bool held = false;
  for (bool first = true; !rest.empty() && (first || rest[0] != ']'); first = false) {
    if (const size_t end = rest.find(":]", 2); rest.starts_with("[:") && end != std::string_view::npos) {
      held |= is_in_class(rest.substr(2, end - 2), character[0]);
      rest.remove_prefix(end + 2);
      continue;
    }
    const std::string low = take_literal(rest);
    const bool range = rest.size() > 1 && rest[0] == '-' && rest[1] != ']';
    if (range) rest.remove_prefix(1);
    const std::string high = range ? take_literal(rest) : low;
    held |= low <= lower && lower <= high;
  }
  if (rest.empty()) return std::nullopt;
  pattern = rest.substr(1);
  return held != negated;
}

/// Removes one element of the pattern and one character of the name, and says whether they match.
bool take_match(std::string_view& pattern, std::string_view& name) {
  const std::string character = take_character(name);
  if (pattern[0] == '?') {
    pattern.remove_prefix(1);
    return true;
  }
  if (const std::optional<bool> held = pattern[0] == '[' ? take_set(pattern, character) : std::nullopt)
    return *held;
  return take_literal(pattern) == lower_case(character);
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view name) {
  // What followed the last `*`, in the pattern and in the name.
  std::optional<std::pair<std::string_view, std::string_view>> star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      star = {pattern, name};
    } else if (pattern.empty() || !take_match(pattern, name)) {
      if (!star) return false;
      take_character(star->second);
      std::tie(pattern, name) = *star;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

bool matches_path_glob(std::string_view glob, std::string_view path) {
  const std::string_view part = glob.substr(0, glob.find('/'));
  const std::string_view name = path.substr(0, path.find('/'));
  const auto rest = [](std::string_view whole) { return whole.substr(whole.find('/') + 1); };
  if (part == "**")
    return part == glob || matches_path_glob(rest(glob), path) ||
           (name != path && matches_path_glob(glob, rest(path)));
  if (!matches_glob(part, name) || (part == glob) != (name == path)) return false;
  return part == glob || matches_path_glob(rest(glob), rest(path));
}

}  // namespace scanloom
