#include "fuzz/driver/targets.hpp"
#include "scanloom/workspace/disk.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

std::vector<std::string> stored_inputs(const std::string& folder) {
  std::vector<std::string> paths;
  for (const FolderEntry& entry : Disk().entries(SCANLOOM_TESTS_DIR + folder)) {
    if (entry.kind == FileKind::file) paths.push_back(SCANLOOM_TESTS_DIR + folder + "/" + entry.name);
  }
  return paths;
}

/// Whether the target took the bytes. Any exception but Error fails the test.
bool is_accepted(FuzzTarget target, ByteView bytes) {
  // A copy of the exact size lets AddressSanitizer see a read past the end.
  const Bytes exact(bytes.begin(), bytes.end());
  try {
    target(exact);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

/// What scripts/fuzz finds lands among the fixtures, and so stays fixed.
TEST(FuzzReplay, EveryReaderSurvivesEveryPrefixOfItsFixtures) {
  for (const auto& [name, target] : fuzz_targets()) {
    int accepted = 0;
    for (const std::string& path : stored_inputs("/fixtures/" + name)) {
      SCOPED_TRACE(path);
      const Bytes bytes = Disk().read(path);
      accepted += is_accepted(target, bytes) ? 1 : 0;
      for (size_t length = 0; length < bytes.size(); ++length)
        is_accepted(target, ByteView(bytes).first(length));
    }
    EXPECT_GT(accepted, 0) << name << " has no valid fixture";
  }
}

}  // namespace scanloom
