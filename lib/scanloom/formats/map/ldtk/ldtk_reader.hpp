#pragma once

// LDtk's JSON, as the schema of its version 1.5 gives it. Keys that are not needed are passed over.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/model/map/ldtk.hpp"

namespace scanloom {

/// Whether a JSON document means to be a project or one level's own file, sound or not.
bool is_ldtk_document(const Json& document);

/// The definitions, and where the levels lie.
LdtkProject decode_ldtk_project(const Json& document, Diagnostics& warnings);

/// The records of the project's levels, in the order of LdtkProject::levels.
std::vector<Json*> ldtk_level_records(Json& document);

/// The whole of `level`, from its record in the project or in its own file.
LdtkLevel decode_ldtk_level(const Json& record, const LdtkProject& project, LdtkLevel level);

// What the readers of projects and of levels share.

/// `defs` is the project's.
std::vector<LdtkFieldDef> read_ldtk_field_defs(const std::vector<JsonField>& records, const JsonField& defs);
/// "Int" for the field type "Array<Int>", and nothing for one that is no array.
std::optional<std::string_view> ldtk_item_type(std::string_view type);
/// The definitions of the values of a type such as "LocalEnum.Item". None when it is no enum.
std::vector<JsonField> ldtk_enum_values(const JsonField& defs, std::string_view type);
/// Null stands for absent.
std::optional<int> read_ldtk_number(const JsonField& record, std::string_view key);
std::string read_ldtk_text(const JsonField& record, std::string_view key);
/// The values of `KEYX` and `KEYY`, where `key` has `?` for the axis.
Point read_ldtk_pair(const JsonField& record, std::string key, int fallback, int least, int most);

}  // namespace scanloom
