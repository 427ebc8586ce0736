#include "scanloom/workspace/item_files.hpp"

#include "scanloom/base/path.hpp"

namespace scanloom {

ItemFiles::~ItemFiles() {
  for (const auto& pending : pending_) workspace_.note_new_folders(pending->file.new_folders());
}

void ItemFiles::record(Observation seen) {
  const std::lock_guard lock(mutex_);
  seen_.push_back(std::move(seen));
}

FileKind ItemFiles::kind_of(const std::string& path) {
  Observation seen{.path = normal_path(path)};
  const FileKind kind = workspace_.kind(seen);
  record(std::move(seen));
  return kind;
}

Bytes ItemFiles::read(const std::string& path) {
  Observation seen{.path = normal_path(path)};
  try {
    Bytes bytes = workspace_.read(seen);
    record(std::move(seen));
    return bytes;
  } catch (const Error&) {
    kind_of(path);
    throw;
  }
}

InputSearch ItemFiles::search() {
  const auto entries_of = [this](const std::string& folder) {
    Observation seen{.path = folder};
    std::vector<FolderEntry> entries = workspace_.entries(seen);
    record(std::move(seen));
    return entries;
  };
  return {workspace_.disk(), [this](const std::string& path) { return kind_of(path); }, entries_of};
}

std::vector<Input> ItemFiles::list(const std::string& folder) {
  return search().list(folder);
}

std::vector<Input> ItemFiles::expand(const std::vector<std::string>& arguments,
                                     const ExtensionFilter& reads) {
  return search().expand(arguments, reads);
}

std::string ItemFiles::resolve(const std::string& from_file, std::string_view reference) const {
  return workspace_.resolve(parent_folder(from_file), reference);
}

std::string ItemFiles::reference(const std::string& from_file, const std::string& path) const {
  return workspace_.disk().relative(path, parent_folder(from_file));
}

ItemFiles::Pending& ItemFiles::add_pending(const std::string& path, Output::Role role) {
  auto pending = std::make_unique<Pending>(workspace_.disk(), workspace_.spelling(path), role);
  const std::lock_guard lock(mutex_);
  return *pending_.emplace_back(std::move(pending));
}

void ItemFiles::stage(const std::string& path, Output::Role role, ByteView bytes) {
  Pending& pending = add_pending(path, role);
  pending.output.changed = pending.file.set(bytes);
  if (workspace_.keeps_hashes()) pending.output.hash = hash_of(bytes);
}

ByteSink ItemFiles::create(const std::string& path) {
  Pending& pending = add_pending(path, Output::Role::own);
  pending.pieces.emplace();
  return [&pending, hashed = workspace_.keeps_hashes()](ByteView bytes) {
    pending.file.append(bytes);
    if (hashed) pending.pieces->add(bytes);
  };
}

void ItemFiles::write_shared(const std::string& path, const std::function<Bytes()>& make) {
  const Disk& disk = workspace_.disk();
  stage(path, Output::Role::shared, disk.stamp(path).kind == FileKind::file ? disk.read(path) : make());
}

void ItemFiles::remove(const std::string& path) {
  const std::lock_guard lock(mutex_);
  removals_.push_back(path);
}

void ItemFiles::update(const std::string& path,
                       const std::function<std::optional<Bytes>(const std::optional<Bytes>&)>& change) {
  const Disk& disk = workspace_.disk();
  workspace_.note_new_folders(disk.make_folders(parent_folder(path)));
  // The file itself is replaced by each change, so the lock is its folder's.
  const Descriptor lock = disk.lock(parent_folder(path));
  std::optional<Bytes> old;
  if (disk.stamp(path).kind != FileKind::absent) old = disk.read(path);
  const std::optional<Bytes> changed = in_file(path, [&] { return change(old); });
  // Only a file that was there can have anything to lose in a power cut.
  if (changed) write_whole_file(disk, path, *changed, /*durable=*/old.has_value());
  if (changed && !old) {
    const std::lock_guard guard(mutex_);
    started_.emplace_back(path, *changed);
  }
  // A rebuild makes the file again if it is lost, but does not care what the user has put in it.
  record({.of = Observation::Of::kind, .path = normal_path(path), .stamp = {disk.stamp(path).kind}});
}

std::vector<Output> ItemFiles::finish() {
  std::vector<Output> outputs;
  for (const auto& pending : pending_) {
    if (pending->pieces) {
      pending->output.changed = pending->file.finish();
      pending->output.hash = pending->pieces->result();
    }
    pending->output.stamp = pending->file.replaced();
    outputs.push_back(std::move(pending->output));
  }
  return outputs;
}

void ItemFiles::take_back() {
  const Disk& disk = workspace_.disk();
  for (const auto& [path, content] : started_) {
    const Descriptor lock = disk.lock(parent_folder(path));
    if (disk.read(path) == content) disk.remove_file(path);
  }
}

void ItemFiles::commit() {
  for (const auto& pending : pending_) pending->file.commit();
  for (const std::string& path : removals_) workspace_.disk().remove_file(path);
}

}  // namespace scanloom
