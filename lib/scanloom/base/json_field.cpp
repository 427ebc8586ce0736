#include "scanloom/base/json_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/text.hpp"

namespace scanloom {

JsonField::JsonField(const Json& value, std::string path, std::string_view key)
    : value_(&value), path_(std::move(path)), key_(key) {}

const Json::Object& JsonField::object() const {
  if (!is_object()) throw expected("an object");
  return *value_->get_if<Json::Object>();
}

JsonField JsonField::field_of(const Json::Member& member) const {
  if (member.key.empty() || member.key.find_first_of(".[] ") != std::string::npos)
    return {member.value, fmt::format("{}[\"{}\"]", path_, member.key), member.key};
  return {member.value, path_.empty() ? member.key : path_ + "." + member.key, member.key};
}

JsonField JsonField::operator[](std::string_view key) const {
  if (std::optional<JsonField> field = find(key)) return *field;
  for (const Json::Member& member : object()) {
    if (!equal_ignoring_case(member.key, key)) continue;
    throw error(fmt::format("unknown key \"{}\"", member.key)).hint(suggest(member.key, {key}));
  }
  throw error(fmt::format("the key \"{}\" is missing", key));
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  for (const Json::Member& member : object()) {
    if (member.key == key) return field_of(member);
  }
  return std::nullopt;
}

std::optional<JsonField> JsonField::given(std::string_view key) const {
  std::optional<JsonField> field = find(key);
  return field && field->value().is_null() ? std::nullopt : field;
}

std::vector<JsonField> JsonField::list(std::string_view key) const {
  const std::optional<JsonField> field = given(key);
  return field ? field->items() : std::vector<JsonField>{};
}

std::vector<JsonField> JsonField::members() const {
  std::vector<JsonField> fields;
  for (const Json::Member& member : object()) fields.push_back(field_of(member));
  return fields;
}

void JsonField::allow_keys(const std::vector<std::string_view>& keys) const {
  for (const Json::Member& member : object()) {
    if (std::ranges::count(keys, member.key) > 0) continue;
    throw error(fmt::format("unknown key \"{}\"", member.key)).hint(suggest(member.key, keys));
  }
}

void JsonField::allow_document_keys(std::vector<std::string_view> keys) const {
  if (const int version = integer_or("version", 1, 1, INT32_MAX); version != 1) {
    throw Error(fmt::format("version {} is newer than this Scanloom reads (1)", version))
        .hint("upgrade Scanloom");
  }
  keys.insert(keys.end(), {"version", "$schema"});
  allow_keys(keys);
}

std::vector<JsonField> JsonField::items() const {
  if (!is_array()) throw expected("an array");
  std::vector<JsonField> fields;
  for (const Json& item : *value_->get_if<Json::Array>()) {
    fields.push_back({item, fmt::format("{}[{}]", path_, fields.size()), {}});
  }
  return fields;
}

std::vector<JsonField> JsonField::one_or_more() const {
  std::vector<JsonField> values = is_array() ? items() : std::vector{*this};
  if (values.empty()) throw error("the list is empty");
  return values;
}

std::vector<JsonField> JsonField::items(size_t count) const {
  if (!is_array() || value_->get_if<Json::Array>()->size() != count) {
    throw expected(fmt::format("an array of {} values", count));
  }
  return items();
}

std::optional<int64_t> whole_number(const Json& value) {
  if (const auto* integer = value.get_if<int64_t>()) return *integer;
  const auto* real = value.get_if<double>();
  if (real == nullptr || std::abs(*real) >= 1e15 || *real != std::floor(*real)) return std::nullopt;
  return static_cast<int64_t>(*real);
}

int JsonField::integer(int least, int most) const {
  return static_cast<int>(integer64(least, most));
}

int64_t JsonField::integer64(int64_t least, int64_t most) const {
  const std::optional<int64_t> whole = whole_number(*value_);
  if (whole && *whole >= least && *whole <= most) return *whole;
  throw expected(fmt::format("a whole number from {} to {}", least, most));
}

double JsonField::number(double least, double most) const {
  if (is_number()) {
    const auto* integer = value_->get_if<int64_t>();
    const double real = integer != nullptr ? static_cast<double>(*integer) : *value_->get_if<double>();
    if (real >= least && real <= most) return real;
  }
  throw expected(fmt::format("a number from {} to {}", least, most));
}

bool JsonField::boolean() const {
  if (!is_boolean()) throw expected("true or false");
  return *value_->get_if<bool>();
}

const std::string& JsonField::text() const {
  if (!is_text()) throw expected("a string");
  return *value_->get_if<std::string>();
}

size_t JsonField::choice(const std::vector<std::string_view>& names) const {
  for (size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(names[i], text())) return i;
  }
  throw error(fmt::format("unknown value \"{}\"", text())).hint(suggest(text(), names));
}

int JsonField::integer_or(std::string_view key, int fallback, int least, int most) const {
  const std::optional<JsonField> field = find(key);
  return field ? field->integer(least, most) : fallback;
}

double JsonField::number_or(std::string_view key, double fallback, double least, double most) const {
  const std::optional<JsonField> field = find(key);
  return field ? field->number(least, most) : fallback;
}

bool JsonField::boolean_or(std::string_view key, bool fallback) const {
  const std::optional<JsonField> field = find(key);
  return field ? field->boolean() : fallback;
}

std::string JsonField::text_or(std::string_view key, std::string_view fallback) const {
  const std::optional<JsonField> field = find(key);
  return field ? field->text() : std::string(fallback);
}

bool JsonField::is_number() const {
  return value_->get_if<int64_t>() != nullptr || value_->get_if<double>() != nullptr;
}

Error JsonField::error(const std::string& message) const {
  return Error(message).at(path_);
}

Error JsonField::expected(std::string_view what) const {
  constexpr size_t longest_quoted = 60;
  std::string found = value_->dump_line();
  if (found.size() > longest_quoted)
    found = is_array() ? "an array" : is_object() ? "an object" : "a long string";
  return error(fmt::format("expected {}, found {}", what, found));
}

}  // namespace scanloom
