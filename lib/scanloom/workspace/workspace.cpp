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

Workspace::Workspace(const Disk& disk, std::string out, BuildOrder* order)
    : disk_(disk), out_(std::move(out)), order_(order) {}

std::string Workspace::expand(const std::string& folder, std::string_view reference) const {
  std::string path(reference);
  std::ranges::replace(path, '\\', '/');
  if (path == "$out" || path.starts_with("$out/")) return normal_path(out_ + path.substr(4));
  return join_path(folder, path);
}

std::string Workspace::spelling(const std::string& path) const {
  return order_ == nullptr ? disk_.resolved(path) : disk_.canonical(path);
}

Workspace::Lookup Workspace::look(const std::string& path, bool listing) const {
  if (order_ == nullptr) return {disk_.locate(path)};
  if (order_->may_wait()) {
    // A step may write through a link inside its own folder, so every name on the way is waited for.
    for (const std::string& name : {disk_.absolute(path), disk_.real_entry(path), disk_.real(path)})
      order_->wait_for(name);
  }
  Lookup found_at{disk_.locate(path)};
  order_->check_complete(found_at.place, listing);
  found_at.hidden = order_->hides(found_at.place);
  if (found_at.hidden) found_at.stat = {};
  return found_at;
}

FileKind Workspace::kind(Observation& seen) const {
  Lookup found_at = look(seen.path);
  seen.of = Observation::Of::kind;
  seen.place = std::move(found_at.place);
  seen.stat = {found_at.stat.kind};
  return seen.stat.kind;
}

Bytes Workspace::read(Observation& seen) const {
  if (order_ != nullptr && look(seen.path).hidden) {
    throw Error("no earlier step makes this file, and an old output is never read")
        .in(seen.path)
        .hint("check the name and the order of the steps; to use it as art, give it another name or folder");
  }
  Location before;
  Bytes bytes = disk_.read(seen.path, &before);
  seen.of = Observation::Of::content;
  seen.place = std::move(before.place);
  seen.stat = before.stat;
  if (keeps_hashes()) {
    seen.settled = disk_.is_settled(seen.stat);
    seen.hash = hash_of(bytes);
  }
  return bytes;
}

std::vector<FolderEntry> Workspace::entries(Observation& seen) const {
  seen.of = Observation::Of::listing;
  seen.place = look(seen.path, true).place;
  std::vector<FolderEntry> found = disk_.entries(seen.path);
  if (order_ != nullptr) order_->add_unbuilt(seen.place, found);
  std::erase_if(found, [](const FolderEntry& entry) { return entry.name.starts_with('.'); });
  if (order_ == nullptr) return found;

  std::string place = with_slash(seen.place);
  const size_t name_at = place.size();
  std::erase_if(found, [&](const FolderEntry& entry) {
    if (order_->unlists(seen.place, place.replace(name_at, std::string::npos, entry.name))) return true;
    if (!entry.link) return false;
    const std::string target = disk_.real(place);
    order_->wait_for(target);
    return order_->unlists(seen.place, target);
  });
  // An earlier step may have made a link's target meanwhile.
  for (FolderEntry& entry : found) {
    if (entry.link) entry.kind = disk_.stat(join_path(seen.place, entry.name)).kind;
  }
  seen.hash = hash_of_entries(found);
  return found;
}

bool Workspace::is_unchanged(Observation& seen) const {
  try {
    if (seen.of == Observation::Of::content && seen.settled) {
      const Lookup found_at = look(seen.path);
      if (found_at.stat == seen.stat && found_at.place == seen.place) return true;
    }
    Observation now{.path = seen.path};
    if (seen.of == Observation::Of::content) {
      read(now);
    } else if (seen.of == Observation::Of::listing) {
      entries(now);
    } else {
      return kind(now) == seen.stat.kind && now.place == seen.place;
    }
    // The same bytes in another place may mean other files by their relative paths.
    if (now.hash != seen.hash || now.place != seen.place) return false;
    seen = std::move(now);
    return true;
  } catch (const Error&) {
    // It cannot be read now. The item runs again and reports that.
    return false;
  }
}

bool Workspace::is_intact(Output& output) const {
  Location now = disk_.locate(output.path);
  if (now.place != output.place || now.stat.kind != FileKind::file) return false;
  if (now.stat == output.stat) return true;
  if (now.stat.size > limits::file_bytes || hash_of(disk_.read(output.path, &now)) != output.hash)
    return false;
  output.stat = now.stat;
  return true;
}

void Workspace::put_in_place(const Output& output, std::unique_ptr<StagedFile>& file) const {
  if (order_ != nullptr) order_->postpone_if_needed(output, file);
  if (file) file->commit();
}

}  // namespace scanloom
