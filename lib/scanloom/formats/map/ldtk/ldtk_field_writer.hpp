#pragma once

// The fields of a new level or entity, as the editor saves them.

#include <map>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/model/map/ldtk.hpp"

namespace scanloom {

/// What a reference to each entity holds, by the name of its object.
using LdtkReferences = std::multimap<std::string, Json, std::less<>>;

struct LdtkFieldRecords {
  Json instances = Json::array();
  /// The values that the project's table of contents repeats.
  Json listed = Json::object();
  /// What the fields give their owner in place of its definition's, or null.
  Json tile = {};
  Json color = {};
};

std::string ldtk_color_text(Rgba color);

/// Writes the fields of levels, or of one kind of entity. It points into the project's document.
class LdtkFieldWriter {
 public:
  /// `defs` is the project's. `owner` is such as "the entity Bat", and its points lie within `cells`.
  LdtkFieldWriter(JsonField defs, std::vector<JsonField> fields, std::string owner, Size cells);

  /// A value that does not suit its field is an Error. What the editor would flag is a warning.
  LdtkFieldRecords write(const Properties& properties, const LdtkReferences& references,
                         Diagnostics& warnings) const;

 private:
  /// One value as a game reads it, and as the editor does.
  struct Value {
    Json shown;
    Json stored;
  };

  [[nodiscard]] std::optional<Value> value_for(size_t field, const Json& given,
                                               const LdtkReferences& references) const;
  [[nodiscard]] Json default_value(size_t field) const;
  [[nodiscard]] Json instance(size_t field, const Json* given, const LdtkReferences& references) const;
  void warn_of_lack(size_t field, const Json& value, Diagnostics& warnings) const;
  void lend_looks(size_t field, Json& instance, LdtkFieldRecords& records) const;

  JsonField defs_;
  std::vector<JsonField> fields_;
  std::vector<LdtkFieldDef> rules_;
  std::string owner_;
  Size cells_;
};

}  // namespace scanloom
