#pragma once

// Paths as text, with `/` between the parts. Nothing here touches the disk.

#include <string>
#include <string_view>

namespace scanloom {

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

/// Without `.`, doubled or trailing slashes, and with `..` resolved where it can be. The current folder is
/// `.`.
std::string normal_path(std::string_view path);
/// The normal form of `name` under `folder`, or of `name` alone when that is absolute.
std::string join_path(std::string_view folder, std::string_view name);
/// Whether normal `path` lies below normal `folder`.
bool is_under(std::string_view path, std::string_view folder);

/// The stem of a series' frame, counted from 1: `auto1`, or `level01_1` after a stem that ends in a digit.
std::string series_stem(std::string_view stem, int number);
/// The inverse: `auto` for `auto12` and `level01` for `level01_1`. A stem with no number is returned whole.
std::string series_name(std::string_view stem);

}  // namespace scanloom
