#include "scanloom/base/path.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/platform.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

// These run several times for each file of a batch, where std::filesystem::path's parsing would show. On
// Windows that class would also convert each name through a code page.

size_t name_start(std::string_view path) {
  return std::max(root_of(path).size(), (on_windows ? path.find_last_of("/\\") : path.rfind('/')) + 1);
}

bool has_drive_letter(std::string_view path) {
  return path.size() > 1 && path[1] == ':' && (path[0] | 32) >= 'a' && (path[0] | 32) <= 'z';
}

/// The parts of a normal path after its root.
std::vector<std::string_view> parts_of(std::string_view path) {
  path.remove_prefix(root_of(path).size());
  return path.empty() || path == "." ? std::vector<std::string_view>{} : split(path, '/');
}

bool is_same_part(std::string_view a, std::string_view b) {
  return on_windows ? equal_ignoring_case(a, b) : a == b;
}

size_t extension_start(std::string_view path) {
  const size_t dot = path.rfind('.');
  const bool found = dot != std::string_view::npos && dot > name_start(path) && !path.ends_with("..");
  return found ? dot : path.size();
}

bool ends_in_digit(std::string_view text) {
  return !text.empty() && text.back() >= '0' && text.back() <= '9';
}

bool is_barred_by_windows(char c) {
  return static_cast<uint8_t>(c) < ' ' || std::string_view(R"(\:*?"<>|)").find(c) != std::string_view::npos;
}

bool is_plainly_normal(std::string_view path) {
  return !path.empty() && !path.ends_with('/') && !path.ends_with('.') &&
         path.find("./") == std::string_view::npos && path.find("//") == std::string_view::npos &&
         (!on_windows || path.find_first_of(":\\") == std::string_view::npos);
}

}  // namespace

std::string portable_path(std::string_view typed) {
  std::string path(typed);
  if (!on_windows) return path;
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("//?/UNC/")) path.erase(2, 6);
  if (path.starts_with("//?/") && has_drive_letter(path.substr(4))) path.erase(0, 4);
  if (has_drive_letter(path)) path[0] = static_cast<char>(path[0] & ~32);
  return path;
}

std::string_view root_of(std::string_view path) {
  if (on_windows && has_drive_letter(path) && path.substr(2).starts_with('/')) return path.substr(0, 3);
  if (on_windows && path.starts_with("//") && path.find('/', 2) != std::string_view::npos)
    return path.substr(0, std::min(path.find('/', path.find('/', 2) + 1), path.size() - 1) + 1);
  return path.substr(0, path.starts_with('/') ? 1 : 0);
}

std::string with_slash(std::string_view folder) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/");
}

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
  return std::string(path.substr(0, start > root_of(path).size() ? start - 1 : start));
}

std::string without_extension(std::string_view path) {
  return std::string(path.substr(0, extension_start(path)));
}

std::string normal_path(std::string_view path) {
  if (is_plainly_normal(path)) return std::string(path);
  const std::string portable = portable_path(path);
  const std::string_view root = root_of(portable);
  std::string normal = root.empty() ? "" : with_slash(root);
  for (const std::string_view part : split(std::string_view(portable).substr(root.size()), '/')) {
    if (part.empty() || part == ".") continue;
    normal.append(normal.empty() || normal.ends_with('/') ? "" : "/").append(part);
  }
  return normal.empty() ? "." : normal;
}

std::string lexical_path(std::string_view path) {
  std::string normal = normal_path(path);
  if (normal.find("..") == std::string::npos) return normal;
  std::string done(root_of(normal));
  for (const std::string_view part : parts_of(normal)) {
    const bool goes_up = part == ".." && !done.empty() && file_name(done) != "..";
    done = goes_up ? parent_folder(done) : join_path(done, part);
  }
  return normal_path(done);
}

std::string join_path(std::string_view folder, std::string_view name) {
  // On Windows a `/` alone is the root of the folder's drive.
  if (on_windows && root_of(name) == "/" && root_of(folder).size() > 1)
    return normal_path(with_slash(root_of(folder)).append(name.substr(1)));
  if (folder.empty() || folder == "." || is_absolute(name)) return normal_path(name);
  return normal_path(with_slash(folder).append(name));
}

std::string relative_path(std::string_view folder, std::string_view path) {
  if (!folder.ends_with('/') && folder != "." && is_under(path, folder))
    return std::string(path.substr(folder.size() + 1));
  if (!is_same_part(root_of(folder), root_of(path))) return std::string(path);
  const std::vector<std::string_view> from = parts_of(folder);
  const std::vector<std::string_view> to = parts_of(path);
  const auto [left, right] = std::ranges::mismatch(from, to, is_same_part);
  std::vector<std::string> way(from.end() - left, "..");
  for (auto part = right; part != to.end(); ++part) way.emplace_back(*part);
  return way.empty() ? "." : join(way, "/");
}

bool is_under(std::string_view path, std::string_view folder) {
  if (folder == ".") return path != "." && path != ".." && !path.starts_with("../") && !is_absolute(path);
  if (folder == "/") return path != "/" && is_absolute(path);
  return path.size() > folder.size() && path.starts_with(folder) &&
         (folder.ends_with('/') || path[folder.size()] == '/');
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

bool is_windows_name(std::string_view name) {
  const std::string stem = lower_case(trim(name.substr(0, name.find('.'))));
  const bool port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                    stem[3] >= '1' && stem[3] <= '9';
  const bool device = port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
  return !device && !name.ends_with('.') && !name.ends_with(' ') &&
         std::ranges::none_of(name, is_barred_by_windows);
}

std::string safe_file_name(std::string_view name) {
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(name, '/')) {
    std::string& kept = pieces.emplace_back(trim(piece));
    std::ranges::replace_if(kept, is_barred_by_windows, '_');
    if (kept.find_first_not_of('.') == std::string::npos) kept = std::string("_");
  }
  return pieces.empty() ? "_" : join(pieces, "/");
}

}  // namespace scanloom
