// A stamp is the key, the warnings of each step, groups of looks at the disk, and the low half of the hash of
// all that. A group is a hash of what its looks saw, and for each look its sort and its path. Lists, texts
// and groups start with a 32-bit length. The key holds the program's identity, so the layout has no version.

#include "scanloom/project/build_stamp.hpp"

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "scanloom/base/byte_io.hpp"

namespace scanloom {
namespace {

/// One thread checks a group.
constexpr size_t looks_a_group = 128;

void put_stamp_text(ByteWriter& out, ByteView text) {
  out.u32(text.size());
  out.append(text);
}

ByteView take_stamp_text(ByteReader& in) {
  return in.take(in.u32());
}

/// Of all that Workspace::is_unchanged compares before it would read a file.
Hash fingerprint_of(const Observation& seen) {
  const FileStat& stat = seen.stat;
  const Hash place = hash_of(as_bytes(seen.place));
  const Hash entries = seen.of == Observation::Of::listing ? seen.hash : Hash{};
  const std::array<uint64_t, 11> facts{static_cast<uint64_t>(seen.of),
                                       place.high,
                                       place.low,
                                       entries.high,
                                       entries.low,
                                       static_cast<uint64_t>(stat.kind),
                                       stat.device,
                                       stat.inode,
                                       static_cast<uint64_t>(stat.size),
                                       static_cast<uint64_t>(stat.modified),
                                       static_cast<uint64_t>(stat.changed)};
  return hash_of({reinterpret_cast<const uint8_t*>(facts.data()), sizeof facts});
}

/// The order of the looks counts, so that two links which swap their targets show.
void add_fingerprint(Hash& sum, Hash next) {
  constexpr uint64_t odd = 0x9E3779B97F4A7C15;
  sum = {sum.high * odd + next.high, sum.low * odd + next.low};
}

class StampLooks {
 public:
  explicit StampLooks(ByteWriter& out) : out_(out) {}

  /// These two return false for a look that a stamp cannot stand for.
  bool add(const Observation& seen) {
    if (seen.of == Observation::Of::failed_read || (seen.of == Observation::Of::content && !seen.settled))
      return false;
    const Hash fingerprint = fingerprint_of(seen);
    // Many items read one tileset, and one step's output is the next one's input.
    if (!known_.insert(fingerprint.low ^ hash_of(as_bytes(seen.path)).high).second) return true;
    add_fingerprint(sum_, fingerprint);
    group_.u8(static_cast<uint8_t>(seen.of));
    put_stamp_text(group_, as_bytes(seen.path));
    if (known_.size() % looks_a_group == 0) end_group();
    return true;
  }

  bool add(const Output& output) {
    written_.path = output.path;
    written_.stat = output.stat;
    written_.place = output.place;
    return output.stat.kind == FileKind::file && add(written_);
  }

  void end_group() {
    out_.u64(sum_.high);
    out_.u64(sum_.low);
    put_stamp_text(out_, group_.view());
    sum_ = {};
    group_ = {};
  }

 private:
  ByteWriter& out_;
  ByteWriter group_;
  Hash sum_;
  std::unordered_set<uint64_t> known_;
  Observation written_{.path = "", .settled = true};
};

struct StampGroup {
  Hash sum;
  ByteView looks;
};

bool group_holds(const StampGroup& group, const Workspace& workspace) {
  Hash sum;
  Observation now;
  for (ByteReader in(group.looks); in.remaining() > 0;) {
    now.of = static_cast<Observation::Of>(in.u8());
    now.path = as_text(take_stamp_text(in));
    now.stat = {};
    if (now.of == Observation::Of::listing) {
      workspace.entries(now);
    } else if (now.of == Observation::Of::kind) {
      workspace.kind(now);
    } else {
      Location found = workspace.disk().locate(now.path);
      now.place = std::move(found.place);
      now.stat = found.stat;
    }
    add_fingerprint(sum, fingerprint_of(now));
  }
  return sum == group.sum;
}

void put_step_warnings(ByteWriter& out, const std::vector<StepRecord>& steps) {
  out.u32(steps.size());
  for (const StepRecord& step : steps) {
    ByteWriter warnings;
    for (const ItemOutcome& item : step.outcome.items) {
      for (const std::string& warning : item.warnings) put_stamp_text(warnings, as_bytes(warning));
    }
    put_stamp_text(out, warnings.view());
  }
}

std::vector<Outcome> take_step_warnings(ByteReader& in) {
  std::vector<Outcome> steps;
  for (uint32_t left = in.u32(); left > 0; --left) {
    ByteReader warnings(take_stamp_text(in));
    ItemOutcome& item = steps.emplace_back().items.emplace_back();
    while (warnings.remaining() > 0) item.warnings.emplace_back(as_text(take_stamp_text(warnings)));
  }
  return steps;
}

}  // namespace

std::optional<Bytes> encode_build_stamp(Hash key, const std::vector<StepRecord>& steps, const Trace& own) {
  if (!std::ranges::all_of(steps, &StepRecord::complete)) return std::nullopt;
  ByteWriter out;
  out.u64(key.high);
  out.u64(key.low);
  put_step_warnings(out, steps);

  std::vector<const Trace*> traces{&own};
  for (const StepRecord& step : steps) {
    for (const ItemOutcome& item : step.outcome.items) traces.push_back(&item.trace);
  }
  StampLooks looks(out);
  const auto add = [&](const auto& look) { return looks.add(look); };
  // Inputs come first, as a change is likeliest there.
  if (!std::ranges::all_of(traces, [&](const Trace* each) { return std::ranges::all_of(each->seen, add); }) ||
      !std::ranges::all_of(traces,
                           [&](const Trace* each) { return std::ranges::all_of(each->written, add); }))
    return std::nullopt;
  looks.end_group();
  out.u64(hash_of(out.view()).low);
  return out.finish();
}

std::optional<std::vector<Outcome>> check_build_stamp(ByteView stamp, Hash key, const Workspace& workspace,
                                                      Workers& workers) {
  if (stamp.size() < 8) return std::nullopt;
  ByteReader in(stamp.first(stamp.size() - 8));
  if (ByteReader(stamp.last(8)).u64() != hash_of(in.rest()).low || Hash{in.u64(), in.u64()} != key)
    return std::nullopt;
  std::vector<Outcome> steps = take_step_warnings(in);
  std::vector<StampGroup> groups;
  while (in.remaining() > 0) groups.push_back({{in.u64(), in.u64()}, take_stamp_text(in)});
  std::atomic<bool> holds = true;
  workers.for_each(groups.size(), [&](size_t index) {
    if (holds && !group_holds(groups[index], workspace)) holds = false;
  });
  return holds ? std::optional(std::move(steps)) : std::nullopt;
}

}  // namespace scanloom
