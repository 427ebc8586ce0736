#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "scanloom/workspace/files.hpp"
#include "scanloom/workspace/input_search.hpp"
#include "scanloom/workspace/staged_file.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// The Files of one item: it keeps the item's trace, and its writes until they are committed or dropped.
class ItemFiles : public Files {
 public:
  /// In a `trial` what it is given to write goes nowhere.
  explicit ItemFiles(Workspace& workspace, bool trial = false) : workspace_(workspace), trial_(trial) {}

  Bytes read(const std::string& path) override;
  std::optional<Hash> hash_as_read(const std::string& path) override;
  [[nodiscard]] std::string advice_on_absent(const std::string& path) const override;
  bool is_file(const std::string& path) override { return kind_of(path) == FileKind::file; }
  bool is_folder(const std::string& path) override { return kind_of(path) == FileKind::folder; }
  std::vector<Input> list(const std::string& folder) override;
  std::vector<Input> expand(const std::vector<std::string>& arguments, const ExtensionFilter& reads) override;
  SharedValues& shared_values() override { return workspace_.disk().shared_values(); }
  [[nodiscard]] bool is_read_later(const std::string& path) const override {
    return workspace_.is_read_later(path);
  }
  std::string resolve(const std::string& from_file, std::string_view reference) override;
  [[nodiscard]] std::string reference(const std::string& from_file, const std::string& path) const override;
  [[nodiscard]] bool is_inside(const std::string& path, const std::string& folder) const override;
  void write(const std::string& path, ByteView bytes) override { stage(path, Output::Role::own, bytes); }
  void replace(const std::string& path, ByteView bytes) override {
    stage(path, Output::Role::replacement, bytes);
  }
  ByteSink create(const std::string& path) override;
  void write_shared(const std::string& path, const std::function<Bytes()>& make) override;
  void remove(const std::string& path) override;
  void update(const std::string& path,
              const std::function<std::optional<Bytes>(const std::optional<Bytes>&)>& change) override;

  /// Ends the files that were written in pieces. Gives `trace` the outputs, each with the stat of the file
  /// that it would replace, and the removals.
  void finish(Trace& trace);
  std::vector<Observation> take_observations() { return std::move(seen_); }
  /// One for each text output that could not hold a file's name.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Puts the files in place and makes the removals.
  void commit();
  /// For a job that is refused as a whole: removes the files that update() began, unless they were changed
  /// since or another run may be using them.
  void take_back();

 private:
  struct Pending {
    Output output;
    std::unique_ptr<StagedFile> file;
    /// Set for a file that is written in pieces.
    std::optional<Hasher> pieces = {};
  };

  FileKind kind_of(const std::string& path);
  InputSearch search();
  void record(Observation seen);
  Pending& add_pending(const std::string& path, Output::Role role);
  void stage(const std::string& path, Output::Role role, ByteView bytes);

  Workspace& workspace_;
  bool trial_;
  std::mutex mutex_;
  std::vector<Observation> seen_;
  std::list<Pending> pending_;
  std::vector<Output> removals_;
  /// The first path that is not UTF-8, if any.
  std::string garbled_name_;
  std::vector<std::string> warnings_;
  std::vector<std::pair<std::string, FileStat>> started_;
};

}  // namespace scanloom
