#include "scanloom/workspace/item_files.hpp"

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/workspace/folder_use.hpp"
#include "scanloom/workspace/respellings.hpp"

namespace scanloom {

void ItemFiles::record(Observation seen) {
  const std::lock_guard lock(mutex_);
  if (garbled_name_.empty() && !is_utf8(seen.path)) garbled_name_ = seen.path;
  seen_.push_back(std::move(seen));
}

FileKind ItemFiles::kind_of(const std::string& path) {
  Observation seen{.path = workspace_.disk().resolved(path)};
  const FileKind kind = workspace_.kind(seen);
  record(std::move(seen));
  return kind;
}

Bytes ItemFiles::read(const std::string& path) {
  Observation seen{.path = workspace_.disk().resolved(path)};
  try {
    Bytes bytes = workspace_.read(seen);
    record(std::move(seen));
    return bytes;
  } catch (const Error& error) {
    const std::string advice = workspace_.kind(seen) == FileKind::absent ? advice_on_absent(path) : "";
    seen.of = Observation::Of::failed_read;
    record(std::move(seen));
    throw advice.empty() ? error : error.hint(advice);
  }
}

std::string ItemFiles::advice_on_absent(const std::string& path) const {
  if (path.find_first_of("\b\f\n\r\t") != std::string::npos)
    return R"(its name has a control character, as a single \ in JSON gives; write /)";
  // A build has its own words for an output that is not there.
  if (workspace_.keeps_hashes() || is_inside(".", workspace_.out()) || !is_inside(path, workspace_.out()))
    return "";
  return "it is in the output folder, so run `scanloom build` first, or name another folder with --out";
}

std::optional<Hash> ItemFiles::hash_as_read(const std::string& path) {
  if (!workspace_.keeps_hashes()) return std::nullopt;
  const std::string resolved = workspace_.disk().resolved(path);
  const std::lock_guard lock(mutex_);
  const auto last = std::find_if(seen_.rbegin(), seen_.rend(), [&](const Observation& seen) {
    return seen.of == Observation::Of::content && seen.path == resolved;
  });
  return last == seen_.rend() ? std::nullopt : std::optional(last->hash);
}

InputSearch ItemFiles::search() {
  const auto entries_of = [this](const std::string& folder) {
    Observation seen{.path = folder};
    std::vector<FolderEntry> entries = workspace_.entries(seen);
    // The folder itself does not change when a link's target comes or goes.
    for (const FolderEntry& entry : entries) {
      if (!entry.link || entry.kind != FileKind::absent) continue;
      const std::string path = join_path(folder, entry.name);
      record({.of = Observation::Of::kind, .path = path, .place = workspace_.disk().real(path)});
    }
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

std::string ItemFiles::resolve(const std::string& from_file, std::string_view reference) {
  const std::string path = workspace_.expand(parent_folder(from_file), reference);
  // Where a `..` inside the reference leads depends on a folder that the result does not name.
  const size_t first_name = reference.find_first_not_of("./\\");
  if (const size_t up = path.rfind("/../");
      up != std::string::npos && reference.find("..", first_name) != std::string::npos) {
    Observation seen{.path = path.substr(0, up + 3)};
    workspace_.kind(seen);
    record(std::move(seen));
  }
  return workspace_.disk().resolved(path);
}

bool ItemFiles::is_inside(const std::string& path, const std::string& folder) const {
  return is_under(workspace_.disk().real(path), workspace_.disk().real(folder));
}

std::string ItemFiles::reference(const std::string& from_file, const std::string& path) const {
  return workspace_.disk().relative(path, parent_folder(from_file));
}

ItemFiles::Pending& ItemFiles::add_pending(const std::string& path, Output::Role role) {
  Output output{workspace_.spelling(path), role};
  auto file = std::make_unique<StagedFile>(workspace_.disk(), output.path);
  output.place = file->replaced().place;
  output.stat = file->replaced().stat;
  const std::lock_guard lock(mutex_);
  if (garbled_name_.empty() && !is_utf8(path)) garbled_name_ = path;
  return pending_.emplace_back(Pending{std::move(output), std::move(file)});
}

void ItemFiles::stage(const std::string& path, Output::Role role, ByteView bytes) {
  Pending& pending = add_pending(path, role);
  pending.output.changed = trial_ || pending.file->set(bytes);
  if (workspace_.keeps_hashes()) pending.output.hash = hash_of(bytes);
  const std::lock_guard lock(mutex_);
  if (const auto warning = garbled_name_warning(garbled_name_, as_text(bytes), path))
    warnings_.push_back(*warning);
}

ByteSink ItemFiles::create(const std::string& path) {
  // The deleter closes the file, so that an item with thousands of outputs has few of them open.
  const std::shared_ptr<Pending> pending(&add_pending(path, Output::Role::own),
                                         [](const Pending* ended) { ended->file->close(); });
  if (trial_) return [](ByteView /*bytes*/) {};
  pending->pieces.emplace();
  return [pending, hashed = workspace_.keeps_hashes()](ByteView bytes) {
    pending->file->append(bytes);
    if (hashed) pending->pieces->add(bytes);
  };
}

void ItemFiles::write_shared(const std::string& path, const std::function<Bytes()>& make) {
  const Disk& disk = workspace_.disk();
  const bool trusted = !workspace_.keeps_hashes() && disk.stat(path).kind == FileKind::file;
  stage(path, Output::Role::shared, trusted ? disk.read(path) : make());
}

void ItemFiles::remove(const std::string& path) {
  Output removal{.path = workspace_.spelling(path),
                 .role = Output::Role::removal,
                 .place = workspace_.disk().real_entry(path)};
  const std::lock_guard lock(mutex_);
  removals_.push_back(std::move(removal));
}

void ItemFiles::update(const std::string& path,
                       const std::function<std::optional<Bytes>(const std::optional<Bytes>&)>& change) {
  const Disk& disk = workspace_.disk();
  // The file itself is replaced by each change, so the lock is its folder's.
  const std::string folder = disk.real(parent_folder(path));
  const auto lock = disk.folders().lock(folder);
  std::optional<Bytes> old;
  if (disk.stat(path).kind != FileKind::absent) old = disk.read(path);
  std::optional<Bytes> next = in_file(path, [&] { return change(old); });
  // Another run may have begun the file and may yet take it back, unless it is written anew.
  if (!next && disk.folders().is_shared(folder)) next = old;
  if (next) {
    StagedFile file(disk, path);
    file.append(*next);
    // Only a file that was there can have anything to lose in a power cut.
    file.commit(/*durable=*/old.has_value());
  }
  Location now = disk.locate(path);
  if (next && !old) {
    const std::lock_guard guard(mutex_);
    started_.emplace_back(path, now.stat);
  }
  // A rebuild makes the file again if it is lost, but does not care what the user has put in it.
  record({.of = Observation::Of::kind,
          .path = disk.resolved(path),
          .stat = {now.stat.kind},
          .place = std::move(now.place)});
}

void ItemFiles::finish(Trace& trace) {
  for (Pending& pending : pending_) {
    if (pending.pieces) {
      pending.output.changed = pending.file->finish();
      pending.output.hash = pending.pieces->result();
    }
    trace.written.push_back(pending.output);
  }
  trace.removed = removals_;
}

void ItemFiles::take_back() {
  const Disk& disk = workspace_.disk();
  for (const auto& [path, stat] : started_) {
    const std::string folder = disk.real(parent_folder(path));
    const auto lock = disk.folders().lock(folder);
    if (!disk.folders().is_shared(folder) && disk.stat(path) == stat) disk.remove_file(path);
  }
}

void ItemFiles::commit() {
  const Disk& disk = workspace_.disk();
  Respellings removed(disk);
  for (const Output& removal : removals_) removed.add(removal.place);
  // Where case is ignored, to remove `Hero` and write `hero` is to rename it.
  for (const Pending& pending : pending_) {
    const std::optional<std::string> old = removed.old_spelling(pending.output);
    if (!old) continue;
    disk.respell(*old, pending.output.place);
    std::erase_if(removals_, [&](const Output& removal) { return removal.place == *old; });
  }
  for (Pending& pending : pending_) workspace_.put_in_place(pending.output, pending.file);
  for (const Output& removal : removals_) disk.remove_file(removal.path);
}

}  // namespace scanloom
