#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace scanloom {
namespace {

/// No text of the user's can have it, since XML refuses it and JSON escapes it.
constexpr std::string_view gap_mark = "\x01";

bool is_list_property(const Property& property) {
  return property.value.get_if<Json::Array>() != nullptr;
}

void fill_xml_property(TiledElement& element, const Property& property) {
  element.set("type", type_of(property));
  if (!property.custom_type.empty()) element.set("propertytype", property.custom_type);
  for (const Property& member : members_of(property)) {
    TiledElement inner = is_list_property(property)
                             ? TiledElement{"item"}
                             : TiledElement{"property", "", true, "properties", {{"name", member.name}}};
    fill_xml_property(inner, member);
    element.add(std::move(inner));
  }
  if (is_list_property(property) || property.value.get_if<Json::Object>() != nullptr ||
      property.value.is_null())
    return;
  element.set("value",
              property.value.get_if<bool>() != nullptr ? Json(property.value.dump_line()) : property.value);
}

/// `type`, `propertytype`, and the same for those members of a class whose values do not show them.
Json json_property_types(const Property& property) {
  Json types = Json::object({{"type", type_of(property)}});
  if (!property.custom_type.empty()) types.add("propertytype", property.custom_type);
  Json of_members = Json::object();
  for (size_t i = 0; i < property.members.size() && !is_list_property(property); ++i) {
    const Property& member = property.members[i];
    Json own = json_property_types(member);
    if (own.get_if<Json::Object>()->size() > 1 || type_of(member) != type_of({"", member.value}))
      of_members.set(member.name, std::move(own));
  }
  if (!of_members.get_if<Json::Object>()->empty())
    types.add(tiled_names::member_types, std::move(of_members));
  return types;
}

Json json_property_value(const Property& property) {
  if (property.value.is_null()) return "";
  if (!is_list_property(property) && property.value.get_if<Json::Object>() == nullptr) return property.value;
  Json value = is_list_property(property) ? Json::array() : Json::object();
  for (const Property& member : members_of(property)) {
    if (is_list_property(property)) {
      Json item = json_property_types(member);
      item.add("value", json_property_value(member));
      value.push(std::move(item));
    } else {
      value.set(member.name, json_property_value(member));
    }
  }
  return value;
}

void add_xml_extra(TiledElement& parent, const std::string& key, const Json& value) {
  const auto is_name_letter = [](unsigned char c) {
    return c >= 128 || std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == ':';
  };
  if (key.empty() || !std::ranges::all_of(key, is_name_letter) ||
      std::string_view("0123456789-.").find(key[0]) != std::string_view::npos)
    throw Error(fmt::format("the key {} is no name in XML", Json(key).dump_line()))
        .hint("remove it, or write JSON");
  const auto* const items = value.get_if<Json::Array>();
  if (items != nullptr && !items->empty() && items->front().get_if<Json::Object>() != nullptr) {
    for (const Json& item : *items) add_xml_extra(parent, key, item);
  } else if (const auto* const members = value.get_if<Json::Object>()) {
    TiledElement child{key};
    for (const Json::Member& member : *members) {
      const auto* const content = member.key == key ? member.value.get_if<std::string>() : nullptr;
      content != nullptr ? void(child.data = *content) : add_xml_extra(child, member.key, member.value);
    }
    parent.add(std::move(child));
  } else {
    parent.set(key, value);
  }
}

}  // namespace

TiledElement TiledDialect::document(std::string_view tag) const {
  TiledElement root{tag};
  if (!xml) root.set("type", tag);
  root.set("version", "1.8");
  return root;
}

std::string TiledDialect::text(const TiledElement& root) const {
  return xml ? tiled_xml_text(root) : tiled_json_text(root);
}

void TiledDialect::start_lists(TiledElement& element, std::initializer_list<const char*> keys) const {
  if (xml) return;
  for (const char* key : keys) element.set(key, Json::array());
}

void TiledDialect::add_properties(TiledElement& parent, const Properties& properties) const {
  for (const Property& property : properties) {
    TiledElement element{"property", "properties", true, "properties"};
    element.set("name", property.name);
    if (xml) {
      fill_xml_property(element, property);
    } else {
      const Json types = json_property_types(property);
      for (const Json::Member& member : *types.get_if<Json::Object>()) element.set(member.key, member.value);
      element.set("value", json_property_value(property));
    }
    parent.add(std::move(element));
  }
}

void TiledDialect::add_extras(TiledElement& parent, const Extras& extras) const {
  for (const Json::Member& extra : extras)
    xml ? add_xml_extra(parent, extra.key, extra.value) : parent.set(extra.key, extra.value);
}

void TiledDialect::add_gap(TiledElement& parent, std::string_view key) const {
  if (xml) return parent.add({gap_mark});
  std::ranges::find(parent.attributes, key, &Json::Member::key)
      ->value.push(Json::Verbatim{std::string(gap_mark)});
}

void TiledDialect::fill_gap(
    std::string_view& text, const std::function<void(std::string_view)>& out,
    const std::function<void(const std::function<void(const TiledElement&)>& put)>& list) const {
  constexpr size_t piece_bytes = 1 << 16;
  const size_t mark = text.find(gap_mark);
  const size_t line = text.rfind('\n', mark) + 1;
  const size_t indent = text.find_first_not_of(' ', line) - line;
  out(text.substr(0, xml ? line : mark));
  text.remove_prefix(xml ? text.find('\n', mark) + 1 : mark + 1);
  std::string piece;
  bool first = true;
  list([&](const TiledElement& element) {
    if (!xml) piece.append(std::exchange(first, false) ? "\n" : ",\n");
    xml ? append_tiled_xml(element, indent, piece) : append_tiled_json(element, indent + 2, piece);
    if (piece.size() < piece_bytes) return;
    out(piece);
    piece.clear();
  });
  out(xml ? piece : piece.append("\n").append(indent, ' '));
}

void TiledDialect::add_image(TiledElement& parent, const ImageReference& image) const {
  if (image.path.empty()) return;
  if (xml) parent.add({"image"});
  TiledElement& holder = xml ? parent.children.back() : parent;
  holder.set(xml ? "source" : "image", image.path);
  if (image.transparent) {
    holder.set(xml ? "trans" : "transparentcolor",
               color_text(image.transparent->with_alpha(255)).substr(xml ? 1 : 0));
  }
  if (image.size.area() > 0) set_tiled_size(holder, xml ? "" : "image", image.size);
}

Json tiled_number(double value) {
  return value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
}

std::string tiled_color_text(Rgba color) {
  return color.a == 255 ? color_text(color) : fmt::format("#{:02x}{:06x}", color.a, color.packed() >> 8);
}

void set_tiled_size(TiledElement& element, const std::string& prefix, Size size) {
  element.set(prefix + "width", size.w);
  element.set(prefix + "height", size.h);
}

void set_tiled_rect(TiledElement& element, Rect area) {
  element.set("x", area.x);
  element.set("y", area.y);
  set_tiled_size(element, "", area.size());
}

}  // namespace scanloom
