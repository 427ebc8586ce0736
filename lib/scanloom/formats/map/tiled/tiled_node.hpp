#pragma once

// A Tiled file being read, as a tree that looks the same whether the file is XML or JSON.

#include <pugixml.hpp>

#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/color.hpp"
#include "scanloom/model/map/properties.hpp"

namespace scanloom {

/// An XML element or a JSON object. A missing or wrong attribute is an Error at its line or JSON path.
class TiledNode {
 public:
  using Name = const char*;

  /// `text` is the whole file, for line numbers.
  TiledNode(pugi::xml_node element, std::string_view text) : element_(element), text_(text) {}
  explicit TiledNode(JsonField object) : object_(std::move(object)) {}

  [[nodiscard]] bool is_xml() const { return !object_; }
  /// The element's name, or the key under which a JSON object holds it.
  [[nodiscard]] std::string_view tag() const { return object_ ? object_->key() : element_.name(); }
  /// The element's text, or the string under `data` in JSON.
  [[nodiscard]] std::string_view data() const;
  /// Of a JSON node.
  [[nodiscard]] const JsonField& json() const { return *object_; }

  [[nodiscard]] std::optional<TiledNode> child(Name name) const;
  /// What JSON holds under `key`, and XML as children named `tag`, or of any name when that is empty.
  [[nodiscard]] std::vector<TiledNode> children(Name key, std::string_view tag) const;
  /// The same, where XML gathers them in an element named `key`.
  [[nodiscard]] std::vector<TiledNode> wrapped_children(Name key, std::string_view tag) const;

  [[nodiscard]] bool has(Name name) const { return !attribute(name).is_null(); }
  /// Empty when absent.
  [[nodiscard]] std::string text(Name name) const;
  [[nodiscard]] int integer(Name name, int least, int most) const;
  [[nodiscard]] int integer_or(Name name, int fallback, int least, int most) const;
  [[nodiscard]] uint32_t unsigned_or_zero(Name name) const;
  [[nodiscard]] std::optional<double> number(Name name, double least, double most) const;
  [[nodiscard]] std::optional<bool> flag(Name name) const;
  /// The position of the text among `names`, or 0 when it is absent or empty.
  [[nodiscard]] size_t choice(Name name, const std::vector<std::string_view>& names) const;
  /// Tiled's `#rrggbb` or `#aarrggbb`.
  [[nodiscard]] std::optional<Rgba> color(Name name) const;

  /// Its attributes and children but those named in `known`, which is one word after another between spaces.
  [[nodiscard]] Extras others(std::string_view known) const;

  /// `error`, placed at this node.
  [[nodiscard]] Error placed(const Error& error) const;

 private:
  /// Null when absent. XML's are all text.
  [[nodiscard]] Json attribute(Name name) const;
  /// Returns `read(field)` for an attribute's value.
  template <typename Read>
  auto checked(Name name, const Json& value, const Read& read) const;

  pugi::xml_node element_;
  std::string_view text_;
  std::optional<JsonField> object_;
};

/// A parsed file, which outlives its nodes as its bytes outlive it.
class TiledDocument {
 public:
  explicit TiledDocument(ByteView bytes);
  [[nodiscard]] TiledNode root() const;
  /// As tiled_outline.
  [[nodiscard]] Json outline() const;

 private:
  std::string_view text_;
  pugi::xml_document xml_;
  Json json_;
};

/// Throws unless `root` is the top of a "map", a "tileset" or a "template", as `kind` says.
void check_tiled_root(const TiledNode& root, std::string_view kind);

}  // namespace scanloom
