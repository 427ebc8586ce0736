#pragma once

// Paths as text, with `/` between the parts. Nothing here touches the disk. An absolute path starts with a
// root:
// `/`, and on Windows also `C:/` or `//server/share/`.

#include <optional>
#include <string>
#include <string_view>

namespace scanloom {

/// A path as it was typed, with `/` for `\` on Windows. There it loses any `\\?\`, and its drive letter is a
/// capital.
std::string portable_path(std::string_view typed);
/// Empty for a relative path.
std::string_view root_of(std::string_view path);
inline bool is_absolute(std::string_view path) {
  return !root_of(path).empty();
}
/// A folder with one `/` at its end, so that a name may follow.
std::string with_slash(std::string_view folder);

/// `hero.PCX` for `art/hero.PCX`.
std::string file_name(std::string_view path);
/// `hero` for `art/hero.PCX`.
std::string file_stem(std::string_view path);
/// `.pcx` for `art/hero.PCX`, in lower case; empty when there is none.
std::string file_extension(std::string_view path);
/// `art` for `art/hero.PCX`; empty for a bare name.
std::string parent_folder(std::string_view path);
/// `art/hero` for `art/hero.PCX`.
std::string without_extension(std::string_view path);

/// Without `.` and doubled or trailing slashes. The current folder is `.`. A `..` stays, since only the disk
/// knows where it leads after a link.
std::string normal_path(std::string_view path);
/// The normal form with each `..` resolved as if there were no links: for names that are not on a disk.
std::string lexical_path(std::string_view path);
/// The normal form of `name` under `folder`, or of `name` alone when that is absolute.
std::string join_path(std::string_view folder, std::string_view name);
/// `../b/c` from `/a` to `/b/c`. Both are absolute and hold no `..`. A path on another drive stays absolute.
std::string relative_path(std::string_view folder, std::string_view path);
/// Whether normal `path` lies below normal `folder`.
bool is_under(std::string_view path, std::string_view folder);
bool is_at_or_under(std::string_view path, std::string_view folder);

/// The warning for when `path`, which is not UTF-8, was garbled in the text `content` of `output`.
std::optional<std::string> garbled_name_warning(std::string_view path, std::string_view content,
                                                std::string_view output);

/// Whether Windows takes this for the name of a file. It does not take `a:b`, `walk.` or `con.png`.
bool is_windows_name(std::string_view name);
/// A name of the user's as a relative path that any disk takes. A `/` in it stays.
std::string safe_file_name(std::string_view name);

/// The stem of a series' frame, counted from 1: `auto1`, or `level01_1` after a stem that ends in a digit.
std::string series_stem(std::string_view stem, int number);
/// The inverse: `auto` for `auto12` and `level01` for `level01_1`. A stem with no number is returned whole.
std::string series_name(std::string_view stem);

}  // namespace scanloom
