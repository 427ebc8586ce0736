#pragma once

// nlohmann/json parses and escapes behind this header, which keeps keys in order and compiles quickly.

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

/// A JSON value. Read one through JsonField.
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  /// JSON text that is written as it is, for an array too long to hold as values.
  struct Verbatim {
    std::string text;
  };

  Json();
  Json(bool value);
  Json(int64_t value);
  template <std::integral Integer>
  Json(Integer value) : Json(static_cast<int64_t>(value)) {}
  Json(double value);
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(Verbatim verbatim);
  explicit Json(Array items);
  explicit Json(Object members);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json array(std::initializer_list<Json> items = {});
  static Json object();
  static Json object(std::initializer_list<Member> members);
  template <typename Range>
  static Json array_of(const Range& items) {
    Json list = array();
    for (const auto& item : items) list.push(item);
    return list;
  }

  /// Accepts comments and a BOM. A repeated key, or nesting past the limit, is an Error.
  static Json parse(ByteView bytes);
  /// The same, but arrays under the key `unwanted` come out empty, which saves the time to build them.
  static Json parse_without(ByteView bytes, std::string_view unwanted);
  /// Indented, with short lists and records on one line, and a final line end. Bad UTF-8 becomes U+FFFD.
  [[nodiscard]] std::string dump() const;
  /// On one line, with no line end.
  [[nodiscard]] std::string dump_line() const;

  /// Appends to an array.
  void push(Json item);
  /// Appends a key that the object does not have yet.
  void add(std::string key, Json value);
  /// An object's value for `key`, or null.
  [[nodiscard]] const Json* find(std::string_view key) const;
  Json* find(std::string_view key);
  /// Gives an object's key this value, and adds the key if need be.
  void set(std::string_view key, Json value);
  /// An array's items, to change; none for any other value.
  std::span<Json> items();

  /// The value when it is a bool, int64_t, double, std::string, Array or Object as asked, else null.
  template <typename T>
  [[nodiscard]] const T* get_if() const {
    return std::get_if<T>(&value_);
  }
  [[nodiscard]] bool is_null() const { return value_.index() == 0; }

 private:
  std::variant<std::monostate, bool, int64_t, double, std::string, Array, Object, Verbatim> value_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace scanloom
