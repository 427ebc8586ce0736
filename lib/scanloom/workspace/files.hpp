#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/hash.hpp"
#include "scanloom/workspace/shared_values.hpp"

namespace scanloom {

/// A file found by Files::expand.
struct Input {
  std::string path;
  /// Its path under the folder, or under a glob's fixed start, that was given; else its file name.
  std::string name;
};

/// Says whether a command reads a file that it finds in a folder, by the extension as file_extension gives
/// it.
using ExtensionFilter = std::function<bool(std::string_view)>;

/// One batch item's only way to the disk. What it reads, lists or finds absent is recorded for depfiles and
/// rebuilds. What it writes appears only once the item has succeeded and no other has claimed the same path.
/// Errors name the file. Safe to share between the item's threads.
class Files {
 public:
  virtual ~Files() = default;

  virtual Bytes read(const std::string& path) = 0;
  /// Of a file as read() last gave it. Only a build keeps these.
  [[nodiscard]] virtual std::optional<Hash> hash_as_read(const std::string& path) = 0;
  /// What to do about a file that is absent, where its name tells; else empty.
  [[nodiscard]] virtual std::string advice_on_absent(const std::string& path) const = 0;
  virtual bool is_file(const std::string& path) = 0;
  virtual bool is_folder(const std::string& path) = 0;
  /// The files at any depth under a folder, dot-files aside, in natural order. None when it is absent.
  virtual std::vector<Input> list(const std::string& folder) = 0;
  /// The files that files, folders and globs name, in order. An argument that matches nothing is an Error.
  virtual std::vector<Input> expand(const std::vector<std::string>& arguments,
                                    const ExtensionFilter& reads) = 0;

  /// What the run's items have decoded.
  virtual SharedValues& shared_values() = 0;
  /// Whether a later step of a build has the file among its inputs.
  [[nodiscard]] virtual bool is_read_later(const std::string& path) const = 0;

  /// The path that `reference`, found in `from_file`, stands for. It may use `\`, and start with `$out/`.
  virtual std::string resolve(const std::string& from_file, std::string_view reference) = 0;
  /// The inverse: the relative path by which `from_file` refers to `path`.
  [[nodiscard]] virtual std::string reference(const std::string& from_file,
                                              const std::string& path) const = 0;
  /// Whether the file that `path` leads to lies in `folder`, once every link is followed.
  [[nodiscard]] virtual bool is_inside(const std::string& path, const std::string& folder) const = 0;

  virtual void write(const std::string& path, ByteView bytes) = 0;
  /// Starts a file that is written in pieces. It is open while the sink lives.
  virtual ByteSink create(const std::string& path) = 0;
  /// An output that is named by its content, so that several items may claim it. Outside a build, which
  /// trusts no file, `make` is called only when the file does not exist yet.
  virtual void write_shared(const std::string& path, const std::function<Bytes()>& make) = 0;
  /// Writes a file that the job may also have read by this name, as accepting a golden does.
  virtual void replace(const std::string& path, ByteView bytes) = 0;
  /// Deletes a file along with the item's writes.
  virtual void remove(const std::string& path) = 0;

  /// Changes a file of the user's own data, at once, atomically and under a lock that other processes
  /// respect. `change` gets the old content, if any, and returns the new, or nothing to leave it. Such a file
  /// is no output: builds never remove it.
  virtual void update(const std::string& path,
                      const std::function<std::optional<Bytes>(const std::optional<Bytes>&)>& change) = 0;
};

}  // namespace scanloom
