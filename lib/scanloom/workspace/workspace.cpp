#include "scanloom/workspace/workspace.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"

namespace scanloom {
namespace {

/// A sum, so that the order in which the system lists the entries does not matter.
Hash hash_of_entries(const std::vector<FolderEntry>& entries) {
  Hash sum;
  for (const FolderEntry& entry : entries) {
    const Hash hash = hash_of(as_bytes(entry.name));
    sum.high += hash.high;
    sum.low += hash.low * (2 * static_cast<uint64_t>(entry.kind) + 1);
  }
  return sum;
}

}  // namespace

Workspace::Workspace(const Disk& disk, std::string out, Order* order)
    : disk_(disk), out_(std::move(out)), order_(order) {}

Workspace::~Workspace() {
  std::ranges::sort(new_folders_, std::greater{});
  for (const std::string& folder : new_folders_) disk_.remove_empty_folder(folder);
}

std::string Workspace::resolve(const std::string& folder, std::string_view reference) const {
  std::string path(reference);
  std::ranges::replace(path, '\\', '/');
  if (path == "$out" || path.starts_with("$out/")) return normal_path(out_ + path.substr(4));
  return join_path(folder, path);
}

std::string Workspace::spelling(const std::string& path) const {
  return order_ == nullptr ? normal_path(path) : disk_.canonical(normal_path(path));
}

bool Workspace::admits(const std::string& path) const {
  if (order_ == nullptr) return true;
  const std::string canonical = disk_.canonical(path);
  order_->wait_for(canonical);
  order_->check_complete(canonical);
  return !order_->hides(canonical);
}

FileKind Workspace::kind(Observation& seen) const {
  seen.of = Observation::Of::kind;
  seen.stamp = {admits(seen.path) ? disk_.stamp(seen.path).kind : FileKind::absent};
  return seen.stamp.kind;
}

Bytes Workspace::read(Observation& seen) const {
  seen.of = Observation::Of::content;
  if (!admits(seen.path)) {
    throw Error("no earlier step makes this file")
        .in(seen.path)
        .hint("check the name and the order of the steps");
  }
  Bytes bytes = disk_.read(seen.path, &seen.stamp);
  if (keeps_hashes()) {
    seen.settled = seen.stamp.settled();
    seen.hash = hash_of(bytes);
  }
  return bytes;
}

std::vector<FolderEntry> Workspace::entries(Observation& seen) const {
  seen.of = Observation::Of::listing;
  std::vector<FolderEntry> found = admits(seen.path) ? disk_.entries(seen.path) : std::vector<FolderEntry>{};
  const std::string folder = disk_.canonical(seen.path);
  std::string path = folder == "." ? "" : folder + "/";
  const size_t name_at = path.size();
  std::erase_if(found, [&](const FolderEntry& entry) {
    if (entry.name.starts_with('.')) return true;
    if (order_ == nullptr) return false;
    path.replace(name_at, std::string::npos, entry.name);
    // A build's own output folder is not part of a folder of art that happens to hold it.
    return path == out_ || order_->hides(path);
  });
  if (keeps_hashes()) seen.hash = hash_of_entries(found);
  return found;
}

bool Workspace::still_holds(Observation& seen) const {
  try {
    if (seen.of == Observation::Of::content && seen.settled && admits(seen.path) &&
        disk_.stamp(seen.path) == seen.stamp) {
      return true;
    }
    Observation now{.path = seen.path};
    if (seen.of == Observation::Of::kind) return kind(now) == seen.stamp.kind;
    if (seen.of == Observation::Of::listing) {
      entries(now);
    } else {
      read(now);
    }
    if (now.hash != seen.hash) return false;
    seen = std::move(now);
    return true;
  } catch (const Error&) {
    // It cannot be read now. The item runs again and reports that.
    return false;
  }
}

bool Workspace::is_intact(Output& output) const {
  Stamp now = disk_.stamp(output.path);
  if (now == output.stamp) return true;
  if (now.kind != FileKind::file || now.size > limits::file_bytes) return false;
  if (hash_of(disk_.read(output.path, &now)) != output.hash) return false;
  output.stamp = now;
  return true;
}

void Workspace::note_new_folders(const std::vector<std::string>& folders) {
  if (folders.empty()) return;
  const std::lock_guard lock(mutex_);
  new_folders_.insert(new_folders_.end(), folders.begin(), folders.end());
}

}  // namespace scanloom
