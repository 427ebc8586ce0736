// The state is "scanloom state 2", the fields in the order below, and the low half of the hash of all that.
// Numbers are 64-bit little-endian; text and lists start with their length. Version 1 lacks the real paths,
// and what an item needs and follows.

#include "scanloom/project/build_state.hpp"

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/path.hpp"

namespace scanloom {
namespace {

constexpr std::string_view state_signature = "scanloom state 2";
constexpr std::string_view first_state_signature = "scanloom state 1";

/// Each record's fields are listed once, for both directions. `Record` is const when it is written.
template <typename Archive, typename Record>
void visit_fields(Archive& archive, Record& record) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Hash>) {
    archive(record.high, record.low);
  } else if constexpr (std::is_same_v<Type, FileStat>) {
    archive(record.kind, record.device, record.inode, record.size, record.modified, record.changed);
  } else if constexpr (std::is_same_v<Type, Observation>) {
    archive(record.of, record.path, record.hash, record.stat, record.settled);
    archive.place(record.place, record.path);
  } else if constexpr (std::is_same_v<Type, Output>) {
    archive(record.path, record.role, record.hash, record.stat);
    archive.place(record.place, record.path);
  } else if constexpr (std::is_same_v<Type, ItemOutcome>) {
    archive(record.name, record.round, record.key, record.trace.seen, record.trace.written, record.warnings,
            record.report.text, record.report.json, record.report.note);
    if (archive.is_version_2()) archive(record.needs, record.follows);
  } else if constexpr (std::is_same_v<Type, StepRecord>) {
    archive(record.identity, record.options, record.inputs, record.complete, record.outcome.items);
  } else {
    archive(record.program, record.out, record.steps, record.orphans);
  }
}

class StateWriter {
 public:
  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  /// The usual place, the path's own under the project's folder, is stored as empty.
  void place(const std::string& real, const std::string& path) {
    const bool usual =
        real.size() == root.size() + path.size() && real.starts_with(root) && real.ends_with(path);
    put(usual ? std::string() : real);
  }

  static bool is_version_2() { return true; }

  ByteWriter bytes;
  std::string root;

 private:
  void put(const std::string& text) {
    put(text.size());
    bytes.append(text);
  }
  void put(const Json& report) {
    put(report.get_if<Json::Object>()->empty() ? std::string() : report.dump_line());
  }
  template <typename Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }
  template <typename Field>
  void put(const Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
      bytes.u64(static_cast<uint64_t>(field));
    } else {
      visit_fields(*this, field);
    }
  }
};

class StateReader {
 public:
  explicit StateReader(ByteView all) : bytes(all) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  void place(std::string& real, const std::string& path) {
    if (!root) return;
    get(real);
    if (real.empty()) real = *root + path;
    if (!is_absolute(real)) throw bytes.error("a real path is not absolute");
  }

  [[nodiscard]] bool is_version_2() const { return root.has_value(); }

  ByteReader bytes;
  /// Nothing for version 1.
  std::optional<std::string> root;

 private:
  void get(std::string& text) { text = as_text(bytes.take(bytes.u64())); }
  void get(Json& report) {
    if (const ByteView text = bytes.take(bytes.u64()); !text.empty()) report = Json::parse(text);
    if (report.get_if<Json::Object>() == nullptr) throw bytes.error("a report is not an object");
  }
  template <typename Item>
  void get(std::vector<Item>& items) {
    const uint64_t count = bytes.u64();
    if (count > bytes.remaining() / 8) throw bytes.error("a list is longer than the file");
    items.resize(count);
    for (Item& item : items) get(item);
  }
  template <typename Field>
  void get(Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
      field = static_cast<Field>(bytes.u64());
    } else {
      visit_fields(*this, field);
    }
  }
};

std::string folder_prefix(const std::string& file) {
  return file.substr(0, file.rfind('/') + 1);
}

}  // namespace

Bytes encode_build_state(const BuildState& state) {
  StateWriter writer;
  writer.bytes.append(state_signature);
  const Origin origin = state.origin.value_or(Origin{});
  writer.root = folder_prefix(origin.project);
  writer(origin.project, origin.out, state);
  writer.bytes.u64(hash_of(writer.bytes.view()).low);
  return writer.bytes.finish();
}

BuildState decode_build_state(ByteView bytes) {
  const bool current = as_text(bytes).starts_with(state_signature);
  if (bytes.size() < state_signature.size() + 8 ||
      !(current || as_text(bytes).starts_with(first_state_signature)) ||
      ByteReader(bytes.last(8)).u64() != hash_of(bytes.first(bytes.size() - 8)).low) {
    throw Error("the build state is damaged");
  }
  BuildState state;
  StateReader reader(bytes.subspan(state_signature.size()));
  if (current) {
    Origin& origin = state.origin.emplace();
    reader(origin.project, origin.out);
    if (!is_absolute(origin.project) || !is_absolute(origin.out)) throw Error("the build state is damaged");
    reader.root = folder_prefix(origin.project);
  }
  reader(state);
  return state;
}

Bytes encode_journal_entries(const std::vector<Output>& outputs) {
  StateWriter writer;
  for (const Output& output : outputs) writer(output.path, output.hash, output.place);
  return writer.bytes.finish();
}

std::vector<Output> decode_journal(ByteView bytes, bool with_places) {
  std::vector<Output> outputs;
  try {
    for (StateReader reader(bytes); reader.bytes.remaining() > 0;) {
      Output output;
      reader(output.path, output.hash);
      if (with_places) reader(output.place);
      outputs.push_back(std::move(output));
    }
  } catch (const Error&) {
    // An output is put in place only after its whole entry is written, so the rest never came to be.
  }
  return outputs;
}

}  // namespace scanloom
