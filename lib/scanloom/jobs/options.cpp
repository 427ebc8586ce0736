#include "scanloom/jobs/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

Error wrong_option_value(std::string_view expected, const std::string& found) {
  return Error::usage(fmt::format("expected {}, found \"{}\"", expected, found));
}

/// The whole numbers between commas, of which those from `first_length` on are lengths.
std::vector<int> tuple_value(const std::string& value, size_t count, size_t first_length,
                             std::string_view form) {
  std::string text = lower_case(value);
  if (first_length == 0) std::ranges::replace(text, 'x', ',');
  std::vector<int> numbers;
  for (const std::string_view part : split(text, ',')) {
    const std::optional<int64_t> number = parse_integer(trim(part));
    if (!number || (numbers.size() >= first_length && *number < 1)) throw wrong_option_value(form, value);
    if (*number > limits::coordinate || *number < -limits::coordinate) {
      throw wrong_option_value(fmt::format("numbers within {} of 0", limits::coordinate), value);
    }
    numbers.push_back(static_cast<int>(*number));
  }
  if (numbers.size() != count) throw wrong_option_value(form, value);
  return numbers;
}

Option::Setter path_setter(std::string& target) {
  return [&target](const std::string& value) {
    if (value.empty()) throw wrong_option_value("a path", value);
    target = portable_path(value);
  };
}

}  // namespace

Option& Options::add(Words name, Option::Type type, Words value_name, Words help) {
  options_.push_back({std::string(name), type, std::string(value_name), std::string(help), {}});
  return options_.back();
}

Option& Options::add_range(Words name, Option::Type type, double least, double most, Words help) {
  Option& option = add(name, type, "N", help);
  option.least = least;
  option.most = most;
  return option;
}

void Options::flag(Words name, bool& target, Words help) {
  add(name, Option::Type::flag, "", help).set = [&target](const std::string& /*value*/) { target = true; };
}

Option& Options::add_choice(Words name, const std::vector<Words>& names, Words help,
                            std::function<void(size_t)> store) {
  Option& option = add(name, Option::Type::choice, "", help);
  option.choices.assign(names.begin(), names.end());
  option.value_name = join(option.choices, "|");
  option.set = [choices = option.choices, store = std::move(store)](const std::string& value) {
    for (size_t index = 0; index < choices.size(); ++index) {
      if (equal_ignoring_case(choices[index], value)) return store(index);
    }
    throw Error::usage(fmt::format("unknown value \"{}\"", value))
        .hint(suggest(value, {choices.begin(), choices.end()}));
  };
  return option;
}

void Options::input_path(Words name, Words value_name, std::string& target, Words help) {
  add(name, Option::Type::input_path, value_name, help).set = path_setter(target);
}

void Options::output_path(Words name, Words value_name, std::string& target, Words help) {
  add(name, Option::Type::output_path, value_name, help).set = path_setter(target);
}

void Options::only_for(Need need, Words lack) {
  Option& option = options_.back();
  const NarrowOption narrow{need, fmt::format("--{} changes nothing, because {}", option.name, lack)};
  option.set = [this, narrow, set = std::move(option.set)](const std::string& value) {
    set(value);
    narrow_.push_back(narrow);
  };
}

const Option* Options::find(Words name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

int Options::integer_value(const std::string& value, int least, int most) {
  const std::optional<int64_t> number = parse_integer_or_hex(trim(value));
  if (number && *number >= least && *number <= most) return static_cast<int>(*number);
  throw wrong_option_value(fmt::format("a whole number from {} to {}", least, most), value);
}

double Options::number_value(const std::string& value, double least, double most) {
  const std::optional<double> number = parse_number(trim(value));
  if (number && *number >= least && *number <= most) return *number;
  throw wrong_option_value(fmt::format("a number from {} to {}", least, most), value);
}

Point Options::point_value(const std::string& value) {
  const std::vector<int> numbers = tuple_value(value, 2, 2, "X,Y in whole numbers");
  return {numbers[0], numbers[1]};
}

Size Options::size_value(const std::string& value) {
  const std::vector<int> numbers = tuple_value(value, 2, 0, "WxH in whole numbers from 1");
  return {numbers[0], numbers[1]};
}

Rect Options::rect_value(const std::string& value) {
  const std::vector<int> numbers = tuple_value(value, 4, 2, "X,Y,W,H in whole numbers, W and H from 1");
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Rgba Options::color_value(const std::string& value) {
  if (const std::optional<Rgba> color = parse_color(trim(value))) return *color;
  throw wrong_option_value("a colour as #rrggbb or #rrggbbaa", value);
}

}  // namespace scanloom
