#include "scanloom/formats/map/tiled/tiled_element.hpp"

#include <pugixml.hpp>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

std::string xml_attribute_text(const Json& value) {
  if (const auto* flag = value.get_if<bool>()) return *flag ? "1" : "0";
  if (const auto* items = value.get_if<Json::Array>()) {
    std::vector<std::string> parts;
    for (const Json& item : *items) parts.push_back(xml_attribute_text(item));
    return join(parts, ",");
  }
  if (value.get_if<std::string>() == nullptr) return value.dump_line();
  // Tiled would stop reading at bytes that are not UTF-8.
  std::string text = valid_utf8(*value.get_if<std::string>());
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  if (std::ranges::any_of(text, is_control)) {
    throw Error(value.dump_line() + " has a control character, which XML cannot hold")
        .hint("remove it, or write JSON");
  }
  return text;
}

void append_xml_element(pugi::xml_node parent, const TiledElement& element) {
  if (!element.wrapper.empty()) {
    const bool open = parent.last_child().name() == element.wrapper;
    parent = open ? parent.last_child() : parent.append_child(std::string(element.wrapper).c_str());
  }
  pugi::xml_node node = parent.append_child(std::string(element.tag).c_str());
  for (const Json::Member& attribute : element.attributes) {
    node.append_attribute(attribute.key.c_str()) = xml_attribute_text(attribute.value).c_str();
  }
  if (!element.data.empty())
    node.text() = (element.tag == "data" ? element.data : xml_attribute_text(element.data)).c_str();
  for (const TiledElement& child : element.children) append_xml_element(node, child);
}

Json tiled_element_json(const TiledElement& element) {
  Json record = Json::object();
  for (const Json::Member& attribute : element.attributes) record.add(attribute.key, attribute.value);
  if (!element.data.empty()) record.add("data", element.data);
  for (const TiledElement& child : element.children) {
    if (!child.listed) {
      record.add(std::string(child.key), tiled_element_json(child));
      continue;
    }
    if (record.find(child.key) == nullptr) record.add(std::string(child.key), Json::array());
    record.find(child.key)->push(tiled_element_json(child));
  }
  return record;
}

struct XmlTextWriter : pugi::xml_writer {
  explicit XmlTextWriter(std::string& target) : text(target) {}
  void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
  std::string& text;
};

}  // namespace

void append_tiled_xml(const TiledElement& element, size_t indent, std::string& text) {
  pugi::xml_document document;
  append_xml_element(document, element);
  XmlTextWriter writer(text);
  document.first_child().print(writer, " ", pugi::format_indent, pugi::encoding_utf8, indent);
}

void append_tiled_json(const TiledElement& element, size_t indent, std::string& text) {
  const std::string own = tiled_json_text(element);
  for (const std::string_view line : split_lines(own)) text.append(indent, ' ').append(line).push_back('\n');
  text.pop_back();
}

std::string tiled_xml_text(const TiledElement& root) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  append_tiled_xml(root, 0, text);
  return text;
}

std::string tiled_json_text(const TiledElement& root) {
  return tiled_element_json(root).dump();
}

}  // namespace scanloom
