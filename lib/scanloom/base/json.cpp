#include "scanloom/base/json.hpp"

#include <utility>

namespace scanloom {

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(int64_t value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(Verbatim verbatim) : value_(std::move(verbatim)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array(std::initializer_list<Json> items) {
  Json list;
  list.value_.emplace<Array>(items);
  return list;
}

Json Json::object() {
  return object({});
}

Json Json::object(std::initializer_list<Member> members) {
  Json record;
  record.value_.emplace<Object>(members);
  return record;
}

void Json::push(Json item) {
  std::get<Array>(value_).push_back(std::move(item));
}

void Json::add(std::string key, Json value) {
  std::get<Object>(value_).push_back({std::move(key), std::move(value)});
}

const Json* Json::find(std::string_view key) const {
  if (const auto* members = get_if<Object>()) {
    for (const Member& member : *members) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

Json* Json::find(std::string_view key) {
  return const_cast<Json*>(std::as_const(*this).find(key));
}

void Json::set(std::string_view key, Json value) {
  if (Json* const found = find(key)) {
    *found = std::move(value);
  } else {
    add(std::string(key), std::move(value));
  }
}

std::span<Json> Json::items() {
  auto* const list = std::get_if<Array>(&value_);
  return list != nullptr ? std::span(*list) : std::span<Json>();
}

}  // namespace scanloom
