#pragma once

// The fields of a new level or entity, as the editor saves them.

#include <map>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"

namespace scanloom {

/// What fields can lead to.
struct LdtkTargets {
  struct Entity {
    std::string_view type;
    /// Null when the object is left out.
    const JsonField* def = nullptr;
    /// What a reference to it holds.
    Json iids = {};
  };

  /// By the names of their objects.
  std::multimap<std::string_view, Entity> entities;
  HasLdtkFile has_file;
};

/// Whether an entity's definition has one of the tags that `record` lists under `key`.
bool share_ldtk_tag(const JsonField& record, std::string_view key, const JsonField& entity);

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
  /// `defs` is the project's, and `entity` one of them, or null for levels. Points lie within `cells`.
  LdtkFieldWriter(JsonField defs, const JsonField* entity, Size cells);

  /// A value that does not suit its field is an Error. What the editor would flag is a warning.
  LdtkFieldRecords write(const Properties& properties, const LdtkTargets& targets,
                         Diagnostics& warnings) const;

 private:
  /// One value as a game reads it, and as the editor does.
  struct Value {
    Json shown;
    Json stored;
  };

  [[nodiscard]] std::optional<Value> value_for(size_t field, const Json& given,
                                               const LdtkTargets& targets) const;
  [[nodiscard]] const Json& reference_to(size_t field, const std::string& name,
                                         const LdtkTargets& targets) const;
  [[nodiscard]] Json default_value(size_t field) const;
  [[nodiscard]] Json instance(size_t field, const Json* given, const LdtkTargets& targets) const;
  void warn_of_lack(size_t field, const Json& value, const LdtkTargets& targets, Diagnostics& warnings) const;
  void lend_looks(size_t field, Json& instance, LdtkFieldRecords& records) const;

  JsonField defs_;
  const JsonField* entity_;
  std::vector<JsonField> fields_;
  std::vector<LdtkFieldDef> rules_;
  std::string owner_;
  Size cells_;
};

}  // namespace scanloom
