#include "scanloom/formats/map/tiled/tiled_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"

namespace scanloom {
namespace {

std::string xml_line_at(std::string_view text, ptrdiff_t offset) {
  return fmt::format("line {}", 1 + std::ranges::count(text.substr(0, std::max<ptrdiff_t>(offset, 0)), '\n'));
}

/// XML spells numbers as text, and so does the JSON of some exporters.
Json text_as_number(Json value) {
  const auto* text = value.get_if<std::string>();
  if (text == nullptr) return value;
  if (const std::optional<int64_t> whole = parse_integer(trim(*text))) return *whole;
  if (const std::optional<double> real = parse_number(trim(*text))) return *real;
  return value;
}

bool is_about_storage(std::string_view key) {
  constexpr std::array<std::string_view, 7> keys{
      "data", "chunks", "encoding", "compression", "compressionlevel", "version", "tiledversion"};
  return std::ranges::count(keys, key) > 0;
}

/// A property's value is the user's own, whatever its keys.
Json json_outline(const Json& value) {
  if (const auto* items = value.get_if<Json::Array>()) {
    Json kept = Json::array();
    for (const Json& item : *items) kept.push(json_outline(item));
    return kept;
  }
  if (value.get_if<Json::Object>() == nullptr) return value;
  Json kept = Json::object();
  for (const Json::Member& member : *value.get_if<Json::Object>()) {
    if (!is_about_storage(member.key))
      kept.add(member.key, member.key == "properties" ? member.value : json_outline(member.value));
  }
  return kept;
}

/// The children keep their order, since that of layers is data.
Json xml_outline(pugi::xml_node element) {
  Json kept = Json::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    if (!is_about_storage(attribute.name()) && kept.find(attribute.name()) == nullptr)
      kept.add(attribute.name(), text_as_number(attribute.value()));
  }
  Json children = Json::array();
  for (const pugi::xml_node& child : element.children()) {
    if (element.name() == std::string_view("layer") && is_about_storage(child.name())) continue;
    if (child.type() != pugi::node_element && trim(child.value()).empty()) continue;
    children.push(child.type() == pugi::node_element ? Json::object({{child.name(), xml_outline(child)}})
                                                     : Json(child.value()));
  }
  if (kept.find("children") == nullptr) kept.add("children", std::move(children));
  return kept;
}

bool is_among_words(std::string_view word, std::string_view words) {
  for (size_t at = words.find(word); at != std::string_view::npos && !word.empty();
       at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

/// The value as Tiled's JSON has it.
Json typed_xml_attribute(std::string_view name, const char* text) {
  if (is_among_words(name, "class name fontfamily color backgroundcolor target format")) return text;
  Json value = text_as_number(text);
  const auto* const whole = value.get_if<int64_t>();
  const bool is_flag = is_among_words(name, "locked wrap bold italic underline strikeout kerning");
  return is_flag && whole != nullptr ? Json(*whole != 0) : value;
}

/// An element's content goes under its own name, as a text's does in Tiled's JSON.
Extras xml_extras(pugi::xml_node element, std::string_view known) {
  Json record = Json::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    if (!is_among_words(attribute.name(), known))
      record.set(attribute.name(), typed_xml_attribute(attribute.name(), attribute.value()));
  }
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() != pugi::node_element || is_among_words(child.name(), known)) continue;
    Json inner = Json::object();
    for (Json::Member& member : xml_extras(child, ""))
      inner.add(std::move(member.key), std::move(member.value));
    if (child.name() == std::string_view("text") || !trim(child.child_value()).empty())
      inner.set(child.name(), child.child_value());
    Json* const earlier = record.find(child.name());
    if (earlier != nullptr && earlier->get_if<Json::Array>() == nullptr) *earlier = Json::array({*earlier});
    earlier != nullptr ? earlier->push(std::move(inner)) : record.add(child.name(), std::move(inner));
  }
  return *record.get_if<Json::Object>();
}

struct XmlDepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override {
    limits::check(depth() + 1, limits::nesting, "levels of XML nesting");
    return true;
  }
};

}  // namespace

bool looks_like_xml(ByteView bytes) {
  using namespace std::string_view_literals;
  const size_t first = as_text(bytes).find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFF\xFE\0"sv);
  return first != std::string_view::npos && bytes[first] == '<';
}

TiledDocument::TiledDocument(ByteView bytes) {
  if (!looks_like_xml(bytes)) {
    json_ = Json::parse(bytes);
    return;
  }
  text_ = file_text(bytes);
  const pugi::xml_parse_result result =
      xml_.load_buffer(text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!result) {
    throw Error(fmt::format("not valid XML: {}", lower_case(result.description())))
        .at(xml_line_at(text_, result.offset));
  }
  XmlDepthCheck check;
  xml_.traverse(check);
}

TiledNode TiledDocument::root() const {
  return text_.empty() ? TiledNode(JsonField(json_)) : TiledNode(xml_.document_element(), text_);
}

Json TiledDocument::outline() const {
  return text_.empty() ? json_outline(json_) : xml_outline(xml_.document_element());
}

Json tiled_outline(ByteView bytes) {
  return TiledDocument(bytes).outline();
}

void check_tiled_root(const TiledNode& root, std::string_view kind) {
  const std::string found = root.is_xml() ? std::string(root.tag()) : root.text("type");
  if (found.empty() || found == kind) return;
  throw Error(fmt::format("expected a Tiled {}, found {}", kind,
                          root.is_xml() ? "<" + found + ">" : "the type \"" + found + "\""));
}

Error TiledNode::placed(const Error& error) const {
  if (is_xml()) return error.at(xml_line_at(text_, element_.offset_debug()));
  return object_->path().empty() ? error : error.at(object_->path());
}

std::string_view TiledNode::data() const {
  if (is_xml()) return element_.child_value();
  return (*object_)["data"].text();
}

std::optional<TiledNode> TiledNode::child(Name name) const {
  if (is_xml()) {
    const pugi::xml_node found = element_.child(name);
    return found.empty() ? std::nullopt : std::optional(TiledNode(found, text_));
  }
  const std::optional<JsonField> found = object_->find(name);
  return found && !found->value().is_null() ? std::optional(TiledNode(*found)) : std::nullopt;
}

std::vector<TiledNode> TiledNode::children(Name key, std::string_view tag) const {
  std::vector<TiledNode> nodes;
  for (const pugi::xml_node& element : element_.children()) {
    if (element.type() == pugi::node_element && (tag.empty() || element.name() == tag))
      nodes.emplace_back(element, text_);
  }
  if (const std::optional<TiledNode> list = is_xml() ? std::nullopt : child(key)) {
    // Before Tiled 1.2, tiles and properties were objects keyed by id and by name.
    for (const JsonField& item : list->json().is_object() ? list->json().members() : list->json().items())
      nodes.emplace_back(item);
  }
  return nodes;
}

std::vector<TiledNode> TiledNode::wrapped_children(Name key, std::string_view tag) const {
  return is_xml() ? TiledNode(element_.child(key), text_).children(key, tag) : children(key, tag);
}

Extras TiledNode::others(std::string_view known) const {
  if (is_xml()) return xml_extras(element_, known);
  Extras extras;
  if (!object_->is_object()) return extras;
  for (const Json::Member& member : *object_->value().get_if<Json::Object>()) {
    if (!is_among_words(member.key, known) && !member.value.is_null()) extras.push_back(member);
  }
  return extras;
}

Json TiledNode::attribute(Name name) const {
  if (is_xml()) {
    const pugi::xml_attribute found = element_.attribute(name);
    return found.empty() ? Json() : Json(found.value());
  }
  if (!object_->is_object()) throw object_->expected("an object");
  const Json* found = object_->value().find(name);
  return found == nullptr ? Json() : *found;
}

template <typename Read>
auto TiledNode::checked(Name name, const Json& value, const Read& read) const {
  if (value.is_null()) throw placed(Error(fmt::format("\"{}\" is missing", name)));
  try {
    return read(JsonField(value));
  } catch (const Error& error) {
    throw placed(error.at(name));
  }
}

std::string TiledNode::text(Name name) const {
  const Json value = attribute(name);
  return value.is_null() ? "" : checked(name, value, [](const JsonField& field) { return field.text(); });
}

int TiledNode::integer(Name name, int least, int most) const {
  return checked(name, text_as_number(attribute(name)),
                 [&](const JsonField& field) { return field.integer(least, most); });
}

int TiledNode::integer_or(Name name, int fallback, int least, int most) const {
  return has(name) ? integer(name, least, most) : fallback;
}

uint32_t TiledNode::unsigned_or_zero(Name name) const {
  const Json value = text_as_number(attribute(name));
  if (value.is_null()) return 0;
  return checked(name, value, [](const JsonField& field) { return field.integer64(0, UINT32_MAX); });
}

std::optional<double> TiledNode::number(Name name, double least, double most) const {
  const Json value = text_as_number(attribute(name));
  if (value.is_null()) return std::nullopt;
  return checked(name, value, [&](const JsonField& field) { return field.number(least, most); });
}

std::optional<bool> TiledNode::flag(Name name) const {
  const Json value = text_as_number(attribute(name));
  if (value.is_null()) return std::nullopt;
  return checked(name, value, [](const JsonField& field) {
    if (field.is_text()) return field.choice({"false", "true"}) == 1;
    return field.is_number() ? field.integer(0, 1) == 1 : field.boolean();
  });
}

size_t TiledNode::choice(Name name, const std::vector<std::string_view>& names) const {
  const std::string word = text(name);
  return word.empty() ? 0 : checked(name, word, [&](const JsonField& field) { return field.choice(names); });
}

std::optional<Rgba> TiledNode::color(Name name) const {
  const std::string word = text(name);
  if (word.empty()) return std::nullopt;
  return checked(name, word, [&](const JsonField& field) {
    const std::optional<Rgba> read = parse_color(word);
    if (!read) throw field.expected("#rrggbb or #aarrggbb");
    return word.size() < 8 ? *read : Rgba{read->g, read->b, read->a, read->r};
  });
}

}  // namespace scanloom
