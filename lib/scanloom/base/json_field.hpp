#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scanloom/base/error.hpp"
#include "scanloom/base/json.hpp"

namespace scanloom {

/// The checked reader of JSON input. A wrong type or range is an Error at the value's path, such as
/// `sprites[2].at`. It points into a Json, which must outlive it.
class JsonField {
 public:
  explicit JsonField(const Json& root) : value_(&root) {}
  explicit JsonField(Json&&) = delete;

  /// An object's required key.
  JsonField operator[](std::string_view key) const;
  /// An object's optional key.
  [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
  /// The same, where null stands for absent.
  [[nodiscard]] std::optional<JsonField> given(std::string_view key) const;
  /// The items of an array under an optional key.
  [[nodiscard]] std::vector<JsonField> list(std::string_view key) const;
  /// An object's values in order; key() gives each one's key.
  [[nodiscard]] std::vector<JsonField> members() const;
  /// Refuses any other key of an object, and suggests the nearest.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  /// allow_keys for the top of one of our own files, which may also have `$schema` and `"version": 1`.
  void allow_document_keys(std::vector<std::string_view> keys) const;

  [[nodiscard]] std::vector<JsonField> items() const;
  /// The items of an array that must have exactly `count`.
  [[nodiscard]] std::vector<JsonField> items(size_t count) const;
  /// The items of an array that is not empty, or any other value alone.
  [[nodiscard]] std::vector<JsonField> one_or_more() const;

  [[nodiscard]] int integer(int least, int most) const;
  [[nodiscard]] int64_t integer64(int64_t least, int64_t most) const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& text() const;
  /// The position of the text among `names`, in any letter case.
  [[nodiscard]] size_t choice(const std::vector<std::string_view>& names) const;

  [[nodiscard]] int integer_or(std::string_view key, int fallback, int least, int most) const;
  [[nodiscard]] double number_or(std::string_view key, double fallback, double least, double most) const;
  [[nodiscard]] bool boolean_or(std::string_view key, bool fallback) const;
  [[nodiscard]] std::string text_or(std::string_view key, std::string_view fallback) const;

  [[nodiscard]] bool is_text() const { return value_->get_if<std::string>() != nullptr; }
  [[nodiscard]] bool is_boolean() const { return value_->get_if<bool>() != nullptr; }
  [[nodiscard]] bool is_array() const { return value_->get_if<Json::Array>() != nullptr; }
  [[nodiscard]] bool is_object() const { return value_->get_if<Json::Object>() != nullptr; }
  [[nodiscard]] bool is_number() const;

  /// The unchecked value, for long arrays where a field for each item would be slow.
  [[nodiscard]] const Json& value() const { return *value_; }
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// An Error placed at this value.
  [[nodiscard]] Error error(const std::string& message) const;
  /// "expected `what`, found ..." at this value.
  [[nodiscard]] Error expected(std::string_view what) const;

 private:
  JsonField(const Json& value, std::string path, std::string_view key);
  [[nodiscard]] const Json::Object& object() const;
  [[nodiscard]] JsonField field_of(const Json::Member& member) const;

  const Json* value_;
  std::string path_;
  std::string_view key_;
};

/// Also of one that is written as `1.0`.
std::optional<int64_t> whole_number(const Json& value);

}  // namespace scanloom
