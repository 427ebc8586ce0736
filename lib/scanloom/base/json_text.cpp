// Json to text and back: the one file that includes nlohmann/json.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "scanloom/base/error.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// Receives the parser's events.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, std::string_view unwanted) : unwanted_(unwanted) {
    // Room for a map's cells, which would otherwise be moved again and again.
    if (unwanted.empty()) values_.reserve(std::min<size_t>(text.size() / 2, 1 << 18));
  }

  bool null() { return put(Json()); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(int64_t value) { return put(value); }
  bool number_unsigned(uint64_t value) {
    return value > INT64_MAX ? put(static_cast<double>(value)) : put(value);
  }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(std::string& text) { return put(std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return skipping_ > 0 || open(); }
  bool start_array(size_t /*size*/) {
    if (skipping_ > 0 || std::exchange(after_unwanted_key_, false)) return ++skipping_ > 0;
    return open();
  }

  bool key(std::string& text) {
    if (skipping_ > 0) return true;
    after_unwanted_key_ = !unwanted_.empty() && text == unwanted_;
    keys_.push_back(std::move(text));
    return true;
  }

  bool end_array() {
    if (skipping_ > 0) return --skipping_ > 0 || put(Json::array());
    const auto first = values_.begin() + starts_.back();
    return close(Json(Json::Array(std::make_move_iterator(first), std::make_move_iterator(values_.end()))));
  }

  bool end_object() {
    if (skipping_ > 0) return true;
    const std::span<Json> values = std::span(values_).subspan(starts_.back());
    const std::span<std::string> keys = std::span(keys_).last(values.size());
    check_keys_differ(keys);
    Json::Object members;
    members.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i)
      members.emplace_back(Json::Member{std::move(keys[i]), std::move(values[i])});
    keys_.resize(keys_.size() - members.size());
    return close(Json(std::move(members)));
  }

  static bool parse_error(size_t /*byte*/, const std::string& /*token*/, const std::exception& fault) {
    // "[json.exception.parse_error.101] parse error at line 1, column 2: what was found"
    const std::string_view text = std::string_view(fault.what()).substr(0, 400);
    const size_t place = text.find("line ");
    const size_t colon = text.find(": ", place);
    if (colon == std::string_view::npos)
      throw Error(fmt::format("not valid JSON: {}", text.substr(text.find(' ') + 1)));
    const bool encoding = text.find("UTF-8") != std::string_view::npos;
    throw Error(fmt::format("not valid JSON: {}", text.substr(colon + 2)))
        .at(std::string(text.substr(place, colon - place)))
        .hint(encoding ? "save the file as UTF-8" : "");
  }

  Json result() { return std::move(values_.back()); }

 private:
  void check_keys_differ(std::span<const std::string> keys) {
    sorted_.assign(keys.begin(), keys.end());
    std::ranges::sort(sorted_, [](std::string_view a, std::string_view b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    if (const auto repeated = std::ranges::adjacent_find(sorted_); repeated != sorted_.end())
      throw Error(fmt::format("the key \"{}\" is given twice in one object", *repeated)).hint("keep one");
  }

  bool open() {
    limits::check(std::ssize(starts_) + 1, limits::nesting, "levels of JSON nesting");
    starts_.push_back(std::ssize(values_));
    after_unwanted_key_ = false;
    return true;
  }

  bool close(Json container) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return put(std::move(container));
  }

  template <typename Value>
  bool put(Value&& value) {
    if (skipping_ == 0) values_.emplace_back(std::forward<Value>(value));
    after_unwanted_key_ = false;
    return true;
  }

  /// The content of the unfinished containers, so that each is allocated once, at its size.
  std::vector<Json> values_;
  std::vector<std::string> keys_;
  /// Where each of those starts in `values_`.
  std::vector<ptrdiff_t> starts_;
  std::vector<std::string_view> sorted_;
  std::string_view unwanted_;
  bool after_unwanted_key_ = false;
  /// How many arrays deep it is in an unwanted one.
  int64_t skipping_ = 0;
};

std::string scalar_text(const nlohmann::json& scalar) {
  return scalar.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void append_json_string(const std::string& text, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += scalar_text(text);
  }
}

/// Whether a value is written on one line: it holds no record, and no list of lists.
bool is_flat(const Json& value, int levels_left) {
  const auto* items = value.get_if<Json::Array>();
  const auto* members = value.get_if<Json::Object>();
  if (items != nullptr) {
    const auto is_plain = [&](const Json& item) {
      return is_flat(item, 0) && (items->size() <= 4 || item.get_if<std::string>() == nullptr);
    };
    return levels_left > 0 && std::ranges::all_of(*items, is_plain);
  }
  if (members == nullptr) return true;
  return levels_left > 1 && members->size() <= 6 &&
         std::ranges::all_of(*members, [](const Json::Member& member) { return is_flat(member.value, 1); });
}

/// Appends `value` at `depth`, or on one line when that is negative.
void write_json(const Json& value, int depth, std::string& out) {
  const auto write_children = [&](const auto& children, char opening, char closing, auto write_child) {
    const bool one_line = depth < 0 || children.empty() || (depth > 0 && is_flat(value, 2));
    out += opening;
    for (const auto& child : children) {
      if (&child != children.data()) out += one_line ? ", " : ",";
      if (!one_line) out.append("\n").append(2 * depth + 2, ' ');
      write_child(child, one_line ? -1 : depth + 1);
    }
    if (!one_line) out.append("\n").append(2 * depth, ' ');
    out += closing;
  };
  if (const auto* items = value.get_if<Json::Array>()) {
    write_children(*items, '[', ']', [&](const Json& item, int inner) { write_json(item, inner, out); });
  } else if (const auto* members = value.get_if<Json::Object>()) {
    write_children(*members, '{', '}', [&](const Json::Member& member, int inner) {
      append_json_string(member.key, out);
      out += ": ";
      write_json(member.value, inner, out);
    });
  } else if (const auto* integer = value.get_if<int64_t>()) {
    out += std::to_string(*integer);
  } else if (const auto* number = value.get_if<double>()) {
    out += scalar_text(*number);
  } else if (const auto* text = value.get_if<std::string>()) {
    append_json_string(*text, out);
  } else if (const auto* verbatim = value.get_if<Json::Verbatim>()) {
    out += verbatim->text;
  } else {
    out += value.is_null() ? "null" : *value.get_if<bool>() ? "true" : "false";
  }
}

}  // namespace

Json Json::parse(ByteView bytes) {
  return parse_without(bytes, "");
}

Json Json::parse_without(ByteView bytes, std::string_view unwanted) {
  limits::check(std::ssize(bytes), limits::json_bytes, "bytes of JSON");
  const std::string_view text = file_text(bytes);
  if (trim(text).empty()) throw Error("the file is empty");
  JsonBuilder builder(text, unwanted);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder, nlohmann::json::input_format_t::json,
                            /*strict=*/true, /*ignore_comments=*/true);
  return builder.result();
}

std::string Json::dump() const {
  std::string text;
  write_json(*this, 0, text);
  return text + "\n";
}

std::string Json::dump_line() const {
  std::string text;
  write_json(*this, -1, text);
  return text;
}

}  // namespace scanloom
