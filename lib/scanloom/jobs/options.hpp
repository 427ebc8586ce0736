#pragma once

// An option is declared once, here. The command line, a project's steps, --help and the project schema
// all come from the declaration.

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

struct Option {
  /// How a step spells the value. A `tuple` is text such as "3,4", or an array of numbers.
  enum class Type { flag, integer, number, text, choice, tuple, input_path, output_path };
  /// Stores a value, or throws an Error that says what was expected.
  using Setter = std::function<void(const std::string&)>;

  std::string name;
  Type type = Type::text;
  /// Such as `WxH`.
  std::string value_name;
  std::string help;
  Setter set;
  std::vector<std::string> choices = {};
  double least = 0;
  double most = 0;
  bool repeats = false;
  /// Whether `-` and its first letter stand for it.
  bool has_short_form = false;
};

/// An option that was given, and the warning for when no input turns out to need it.
struct NarrowOption {
  Need need;
  std::string warning;
};

/// A job's options, bound to its members. A member's starting value is the default, and the help says it.
/// `Target` is the value's type, a std::optional of it, or a std::vector of it for an option that repeats.
class Options {
 public:
  using Words = std::string_view;

  void flag(Words name, bool& target, Words help);

  template <typename Target>
  void integer(Words name, Target& target, int least, int most, Words help) {
    bind(add_range(name, Option::Type::integer, least, most, help), target,
         [=](const std::string& value) { return integer_value(value, least, most); });
  }
  template <typename Target>
  void number(Words name, Target& target, double least, double most, Words help) {
    bind(add_range(name, Option::Type::number, least, most, help), target,
         [=](const std::string& value) { return number_value(value, least, most); });
  }
  template <typename Target>
  void text(Words name, Words value_name, Target& target, Words help) {
    bind(add(name, Option::Type::text, value_name, help), target,
         [](const std::string& value) { return value; });
  }
  /// One of `names`, in any letter case, stored as the enumerator at the same position.
  template <typename Enum>
  void choice(Words name, Enum& target, const std::vector<Words>& names, Words help) {
    add_choice(name, names, help, [&target](size_t index) { target = static_cast<Enum>(index); });
  }
  template <typename Enum>
  void choice(Words name, std::optional<Enum>& target, const std::vector<Words>& names, Words help) {
    add_choice(name, names, help, [&target](size_t index) { target = static_cast<Enum>(index); });
  }
  /// One of `names`; `store` gets its position. A step may give a name made of digits as a number.
  Option& add_choice(Words name, const std::vector<Words>& names, Words help,
                     std::function<void(size_t)> store);

  template <typename Target>
  void point(Words name, Target& target, Words help) {
    bind(add(name, Option::Type::tuple, "X,Y", help), target, point_value);
  }
  template <typename Target>
  void size(Words name, Target& target, Words help) {
    bind(add(name, Option::Type::tuple, "WxH", help), target, size_value);
  }
  template <typename Target>
  void rect(Words name, Target& target, Words help) {
    bind(add(name, Option::Type::tuple, "X,Y,W,H", help), target, rect_value);
  }
  template <typename Target>
  void color(Words name, Target& target, Words help) {
    bind(add(name, Option::Type::text, "COLOR", help), target, color_value);
  }

  /// A path that the job reads or writes; empty when not given. A build orders its steps by these.
  void input_path(Words name, Words value_name, std::string& target, Words help);
  void output_path(Words name, Words value_name, std::string& target, Words help);

  /// An option with a syntax of its own. The caller sets `set`, and `repeats` if it does.
  Option& add(Words name, Option::Type type, Words value_name, Words help);

  // These two amend the option that was declared last.
  void allow_short_form() { options_.back().has_short_form = true; }
  /// It changes nothing unless an input has `need`. `lack` says why not, as in "no input is an SPR".
  void only_for(Need need, Words lack);

  /// Those of only_for() that have been set.
  [[nodiscard]] const std::vector<NarrowOption>& narrow() const { return narrow_; }
  [[nodiscard]] const std::deque<Option>& all() const { return options_; }
  [[nodiscard]] const Option* find(Words name) const;

  // The parsers behind the options above, for use in a setter.
  static int integer_value(const std::string& value, int least, int most);
  static double number_value(const std::string& value, double least, double most);
  static Point point_value(const std::string& value);
  static Size size_value(const std::string& value);
  static Rect rect_value(const std::string& value);
  static Rgba color_value(const std::string& value);

 private:
  Option& add_range(Words name, Option::Type type, double least, double most, Words help);

  template <typename Target, typename Parse>
  static void bind(Option& option, Target& target, Parse parse) {
    option.set = [&target, parse](const std::string& value) { target = parse(value); };
  }
  template <typename Value, typename Parse>
  static void bind(Option& option, std::vector<Value>& target, Parse parse) {
    option.set = [&target, parse](const std::string& value) { target.push_back(parse(value)); };
    option.repeats = true;
  }

  std::deque<Option> options_;
  std::vector<NarrowOption> narrow_;
};

}  // namespace scanloom
