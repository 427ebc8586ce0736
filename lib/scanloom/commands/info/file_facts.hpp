#pragma once

// What `info` says of a file. schemas/info-result.schema.json lists the keys.

#include <string>
#include <vector>

#include "scanloom/base/json.hpp"
#include "scanloom/load/identify.hpp"

namespace scanloom {

/// The same facts as JSON, and as the phrases of one line.
struct FileFacts {
  Json json = Json::object();
  std::vector<std::string> phrases = {};

  /// An empty phrase is left out of the line.
  void add(std::string key, Json value, std::string phrase = {}) {
    json.add(std::move(key), std::move(value));
    if (!phrase.empty()) phrases.push_back(std::move(phrase));
  }
};

/// Of a scene, level, terrain set, heightmap or project. The files that it refers to are not opened.
void add_document_facts(AssetKind kind, const Json& document, FileFacts& facts);

/// The same for a map, a world or an LDtk project.
void add_map_facts(ByteView bytes, Identity& found, Diagnostics& warnings, FileFacts& facts);

}  // namespace scanloom
