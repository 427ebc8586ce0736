#include "scanloom/base/path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

// These run several times for each file of a batch, where std::filesystem::path's parsing would show.

size_t name_start(std::string_view path) {
  return path.rfind('/') + 1;
}

size_t extension_start(std::string_view path) {
  const size_t dot = path.rfind('.');
  const bool found = dot != std::string_view::npos && dot > name_start(path) && !path.ends_with("..");
  return found ? dot : path.size();
}

bool ends_in_digit(std::string_view text) {
  return !text.empty() && text.back() >= '0' && text.back() <= '9';
}

bool is_plainly_normal(std::string_view path) {
  return !path.empty() && !path.ends_with('/') && !path.ends_with('.') &&
         path.find("./") == std::string_view::npos && path.find("//") == std::string_view::npos;
}

}  // namespace

std::string file_name(std::string_view path) {
  return std::string(path.substr(name_start(path)));
}

std::string file_stem(std::string_view path) {
  return file_name(path.substr(0, extension_start(path)));
}

std::string file_extension(std::string_view path) {
  return lower_case(path.substr(extension_start(path)));
}

std::string parent_folder(std::string_view path) {
  const size_t start = name_start(path);
  return std::string(path.substr(0, start > 1 ? start - 1 : start));
}

std::string without_extension(std::string_view path) {
  return std::string(path.substr(0, extension_start(path)));
}

std::string normal_path(std::string_view path) {
  if (is_plainly_normal(path)) return std::string(path);
  std::string normal = path.starts_with('/') ? "/" : "";
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    normal.append(normal.empty() || normal == "/" ? "" : "/").append(part);
  }
  return normal.empty() ? "." : normal;
}

std::string lexical_path(std::string_view path) {
  return normal_path(std::filesystem::path(path).lexically_normal().generic_string());
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty() || folder == "." || name.starts_with('/')) return normal_path(name);
  return normal_path(std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name));
}

std::string relative_path(std::string_view folder, std::string_view path) {
  if (folder != "/" && is_under(path, folder)) return std::string(path.substr(folder.size() + 1));
  return std::filesystem::path(path).lexically_relative(folder).generic_string();
}

bool is_under(std::string_view path, std::string_view folder) {
  if (folder == ".") return path != "." && path != ".." && !path.starts_with("../") && !path.starts_with('/');
  return path.size() > folder.size() && path.starts_with(folder) &&
         (folder == "/" || path[folder.size()] == '/');
}

bool is_at_or_under(std::string_view path, std::string_view folder) {
  return path == folder || is_under(path, folder);
}

std::optional<std::string> garbled_name_warning(std::string_view path, std::string_view content,
                                                std::string_view output) {
  // A picture may hold the bytes of U+FFFD by chance, but not without a zero too.
  if (path.empty() || content.find("\uFFFD") == std::string_view::npos ||
      content.find('\0') != std::string_view::npos)
    return std::nullopt;
  return fmt::format("{}: this name is not UTF-8, so {} holds it as {}; rename it", path, output,
                     valid_utf8(path));
}

std::string series_stem(std::string_view stem, int number) {
  return std::string(stem).append(ends_in_digit(stem) ? "_" : "").append(std::to_string(number));
}

std::string series_name(std::string_view stem) {
  std::string_view name = stem;
  while (ends_in_digit(name)) name.remove_suffix(1);
  if (name.size() < stem.size() && name.ends_with('_') && ends_in_digit(name.substr(0, name.size() - 1))) {
    name.remove_suffix(1);
  }
  return std::string(name);
}

std::string safe_file_name(std::string_view name) {
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(name, '/')) {
    std::string& kept = pieces.emplace_back(trim(piece));
    std::ranges::replace_if(
        kept,
        [](char c) {
          return static_cast<uint8_t>(c) < ' ' ||
                 std::string_view(R"(\:*?"<>|)").find(c) != std::string_view::npos;
        },
        '_');
    if (kept.find_first_not_of('.') == std::string::npos) kept = std::string("_");
  }
  return pieces.empty() ? "_" : join(pieces, "/");
}

}  // namespace scanloom
