#include "unit/memory_files.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

bool fail_with(int reason) {
  errno = reason;
  return false;
}

}  // namespace

class MemoryFiles::File : public OpenFile {
 public:
  File(MemoryFiles& files, std::shared_ptr<Node> node) : files_(files), node_(std::move(node)) {}
  ~File() override {
    const std::lock_guard guard(files_.mutex_);
    std::erase_if(node_->marks, [this](const auto& mark) { return mark.second == this; });
  }

  [[nodiscard]] FileStat stat() const override {
    const std::lock_guard guard(files_.mutex_);
    return node_->stat;
  }

  int64_t read(std::span<uint8_t> out) override {
    const std::lock_guard guard(files_.mutex_);
    const ByteView rest = ByteView(node_->content).subspan(position_);
    const size_t count = std::min(out.size(), rest.size());
    std::ranges::copy(rest.first(count), out.begin());
    position_ += count;
    return static_cast<int64_t>(count);
  }

  bool write(ByteView bytes) override {
    const std::lock_guard guard(files_.mutex_);
    if (!files_.may_change()) return false;
    std::ranges::copy(bytes, std::back_inserter(node_->content));
    files_.touch(*node_);
    return true;
  }

  bool make_empty() override {
    const std::lock_guard guard(files_.mutex_);
    if (!files_.may_change()) return false;
    node_->content.clear();
    files_.touch(*node_);
    return true;
  }

  bool flush() override { return true; }
  bool close() override { return true; }
  void take_permissions_of(const std::string& /*path*/) override {}
  bool lock() override { return true; }

  void mark(int64_t number) override {
    const std::lock_guard guard(files_.mutex_);
    node_->marks.emplace(number, this);
  }

  [[nodiscard]] bool has_mark(int64_t number) const override { return is_marked(number, number); }
  [[nodiscard]] bool has_mark_besides(int64_t number) const override {
    return is_marked(1, number - 1) || is_marked(number + 1, last_mark);
  }

 private:
  [[nodiscard]] bool is_marked(int64_t first, int64_t last) const {
    const std::lock_guard guard(files_.mutex_);
    return std::any_of(node_->marks.lower_bound(first), node_->marks.upper_bound(last),
                       [this](const auto& mark) { return mark.second != this; });
  }

  MemoryFiles& files_;
  std::shared_ptr<Node> node_;
  size_t position_ = 0;
};

MemoryFiles::MemoryFiles() {
  nodes_["/"] = std::make_shared<Node>(Node{{FileKind::folder}});
  add_folders("/game");
}

std::string MemoryFiles::real(const std::string& path, bool follow_last) const {
  std::string place = path.starts_with('/') ? "/" : "/game";
  const std::vector<std::string_view> parts = split(path, '/');
  for (const std::string_view& part : parts) {
    std::string next = part == ".." ? parent_folder(place) : join_path(place, part);
    for (auto other = nodes_.begin(); ignores_case_ && other != nodes_.end(); ++other) {
      if (equal_ignoring_case(other->first, next)) next = other->first;
    }
    const std::shared_ptr<Node> node = find(next);
    const bool follow = node && node->target && (follow_last || &part != &parts.back());
    place = follow ? real(join_path(place, *node->target), true) : next;
  }
  return place;
}

std::shared_ptr<MemoryFiles::Node> MemoryFiles::find(const std::string& place) const {
  const auto found = nodes_.find(place);
  errno = ENOENT;
  return found == nodes_.end() ? nullptr : found->second;
}

bool MemoryFiles::may_change() {
  if (changes_left_ == 0) return fail_with(ENOSPC);
  if (changes_left_ > 0) --changes_left_;
  return true;
}

void MemoryFiles::touch(Node& node) {
  node.stat.size = std::ssize(node.content);
  node.stat.modified = node.stat.changed = ++clock_;
}

std::shared_ptr<MemoryFiles::Node> MemoryFiles::add(const std::string& place, FileKind kind) {
  if (nodes_.contains(place)) errno = EEXIST;
  if (nodes_.contains(place) || !find(parent_folder(place)) || !may_change()) return nullptr;
  auto node = nodes_[place] = std::make_shared<Node>(Node{{kind, 1, ++inodes_}});
  touch(*node);
  return node;
}

void MemoryFiles::add_folders(const std::string& place) {
  if (nodes_.contains(place)) return;
  add_folders(parent_folder(place));
  add(place, FileKind::folder);
}

void MemoryFiles::put(const std::string& path, ByteView content) {
  const std::string place = real(path, true);
  add_folders(parent_folder(place));
  add(place, FileKind::file);
  nodes_.at(place)->content.assign(content.begin(), content.end());
  touch(*nodes_.at(place));
}

void MemoryFiles::link(const std::string& path, const std::string& target) {
  put(path, "");
  nodes_.at(real(path, false))->target = target;
}

std::map<std::string, Bytes> MemoryFiles::tree(const std::string& folder) const {
  const std::string top = real(folder, true);
  std::map<std::string, Bytes> files;
  for (const auto& [place, node] : nodes_) {
    const bool state =
        place.find("/.scanloom-state") != std::string::npos || place.ends_with("/.scanloom-lock");
    if (is_under(place, top) && node->stat.kind == FileKind::file && !state)
      files[relative_path(top, place)] = node->content;
  }
  return files;
}

std::vector<std::string> MemoryFiles::take_reads() {
  return std::exchange(reads_, {});
}

int64_t MemoryFiles::now() const {
  const std::lock_guard guard(mutex_);
  return ++clock_;
}

FileStat MemoryFiles::stat(const std::string& path) const {
  const std::lock_guard guard(mutex_);
  const std::shared_ptr<Node> node = find(real(path, true));
  return node ? node->stat : FileStat{};
}

std::optional<FileStat> MemoryFiles::stat_unless_link(const std::string& path) const {
  return link_target(path) ? std::nullopt : std::optional(stat(path));
}

std::optional<std::string> MemoryFiles::link_target(const std::string& path) const {
  const std::lock_guard guard(mutex_);
  const std::shared_ptr<Node> node = find(real(path, false));
  return node ? node->target : std::nullopt;
}

bool MemoryFiles::list(const std::string& folder,
                       const std::function<void(std::string_view, bool)>& visit) const {
  const std::lock_guard guard(mutex_);
  const std::string top = real(folder, true);
  if (stat(top).kind != FileKind::folder) return fail_with(ENOENT);
  for (const auto& entry : nodes_) {
    if (entry.first != top && parent_folder(entry.first) == top) visit(file_name(entry.first), false);
  }
  return true;
}

std::unique_ptr<OpenFile> MemoryFiles::open(const std::string& path, Open how) {
  const std::lock_guard guard(mutex_);
  if (how == Open::read_unless_link && link_target(path)) return nullptr;
  const std::string place = real(path, true);
  std::shared_ptr<Node> node = find(place);
  if (how == Open::create_new || (how == Open::append && !node)) node = add(place, FileKind::file);
  if (node && (how == Open::read || how == Open::read_unless_link)) reads_.push_back(place);
  return node ? std::make_unique<File>(*this, node) : nullptr;
}

bool MemoryFiles::make_folder(const std::string& path) {
  const std::lock_guard guard(mutex_);
  return add(real(path, false), FileKind::folder) != nullptr;
}

bool MemoryFiles::remove_empty_folder(const std::string& path) {
  const std::lock_guard guard(mutex_);
  bool empty = true;
  if (!list(path, [&](std::string_view /*name*/, bool /*file*/) { empty = false; })) return false;
  return empty ? remove_file(path) : fail_with(ENOTEMPTY);
}

bool MemoryFiles::remove_file(const std::string& path) {
  const std::lock_guard guard(mutex_);
  const std::string place = real(path, false);
  return find(place) && may_change() && nodes_.erase(place) > 0;
}

bool MemoryFiles::rename(const std::string& from, const std::string& to) {
  const std::lock_guard guard(mutex_);
  const std::string old_place = real(from, false);
  const std::string new_place = real(to, false);
  if (!find(old_place) || !may_change()) return false;
  for (const auto& [place, node] : std::map(nodes_)) {
    if (!is_at_or_under(place, old_place)) continue;
    nodes_.erase(place);
    nodes_[new_place + place.substr(old_place.size())] = node;
  }
  return true;
}

}  // namespace scanloom
