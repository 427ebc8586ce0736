#pragma once

// A Tiled file being written, as a tree that prints as either XML or JSON.

#include <string>
#include <vector>

#include "scanloom/base/json.hpp"

namespace scanloom {

struct TiledElement {
  /// The XML element's name.
  std::string_view tag;
  /// The key under which its parent holds it in JSON.
  std::string_view key = {};
  /// That key holds an array.
  bool listed = true;
  /// The XML element that gathers it with its like, if any.
  std::string_view wrapper = {};

  Json::Object attributes = {};
  std::vector<TiledElement> children = {};
  /// The XML element's content, and `data` in JSON.
  std::string data = {};

  /// In XML, booleans become 0 and 1 and arrays are joined by commas.
  void set(std::string name, Json value) {
    constexpr size_t usual_count = 8;
    if (attributes.empty()) attributes.reserve(usual_count);
    attributes.push_back({std::move(name), std::move(value)});
  }
  void add(TiledElement child) { children.push_back(std::move(child)); }
};

std::string tiled_xml_text(const TiledElement& root);
std::string tiled_json_text(const TiledElement& root);

/// These append one element as a part of a file, with each line after `indent` spaces. JSON's last has no
/// end.
void append_tiled_xml(const TiledElement& element, size_t indent, std::string& text);
void append_tiled_json(const TiledElement& element, size_t indent, std::string& text);

}  // namespace scanloom
