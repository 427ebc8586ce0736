// The real file system, held to what the workspace needs of it on every platform.

#include <fstream>
#include <future>

#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/workspace/folder_use.hpp"
#include "scanloom/workspace/staged_file.hpp"
#include "unit/scratch_folder.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

class SystemFiles : public InScratchFolder {
 protected:
  static void save(const std::string& path, std::string_view text) {
    write_whole_file(Disk(), path, as_bytes(text));
  }
  static std::string text_of(const std::string& path) { return std::string(as_text(Disk().read(path))); }
};

TEST_F(SystemFiles, TellFilesAndChangesApart) {
  save("a/one", "1");
  save("b/one", "1");
  const Disk disk;
  EXPECT_NE(disk.stat("a").identity(), disk.stat("b").identity());
  EXPECT_NE(disk.stat("a/one").identity(), disk.stat("b/one").identity());
  EXPECT_EQ(disk.stat("a/one"), disk.stat(disk.real("b/../a/one")));

  const FileStat before = disk.stat("a/one");
  const auto modified = std::filesystem::last_write_time("a/one");
  while (!disk.is_settled(before)) std::this_thread::yield();
  std::ofstream("a/one") << "2";
  std::filesystem::last_write_time("a/one", modified);
  EXPECT_GT(disk.stat("a/one").changed, before.changed);
}

TEST_F(SystemFiles, PutANewFileInPlaceWhateverCameMeanwhile) {
  allow_unnamed_files();
  const Disk disk;
  for (const std::string path : {"plain/a", "taken/a", "gone/a"}) {
    StagedFile file(disk, path);
    EXPECT_TRUE(file.set(as_bytes("ours")));
    EXPECT_EQ(disk.stat(path).kind, FileKind::absent);
    if (path == "taken/a") save(path, "another's");
    // Only a folder with no hidden file in it can go.
    if (std::error_code not_empty; path == "gone/a") std::filesystem::remove("gone", not_empty);
    file.commit();
    EXPECT_EQ(text_of(path), "ours");
    EXPECT_EQ(disk.entries(parent_folder(path)).size(), 1);
  }
  StagedFile(disk, "plain/dropped").set(as_bytes("ours"));
  EXPECT_EQ(disk.entries("plain").size(), 1);
}

TEST_F(SystemFiles, WaitAMomentForAFileThatIsOpen) {
  save("a", "old");
  std::ifstream reader("a");
  std::future<void> saving = std::async(std::launch::async, [] { save("a", "new"); });
  saving.wait_for(std::chrono::milliseconds(50));
  reader.close();
  saving.get();
  EXPECT_EQ(text_of("a"), "new");
}

TEST_F(SystemFiles, NeverSpoilAFileThatStaysOpen) {
  save("a", "old");
  std::ifstream reader("a");
  EXPECT_EQ(bool(fails_with("a: cannot write it: another program has it open", [] { save("a", "new"); })),
            on_windows);
  EXPECT_EQ(std::string(std::istreambuf_iterator(reader), {}), "old");
  EXPECT_EQ(text_of("a"), on_windows ? "old" : "new");
  EXPECT_EQ(Disk().entries(".").size(), 1U);
}

TEST_F(SystemFiles, LetOneHoldALockAtATime) {
  const Disk disk;
  for (const bool folder : {false, true}) {
    const auto take = [&] { return folder ? disk.folders().lock(disk.real(".")) : disk.lock("lock"); };
    std::unique_ptr<OpenFile> held = take();
    std::future<void> second = std::async(std::launch::async, [&] { take(); });
    EXPECT_EQ(second.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    held.reset();
    second.get();
  }
}

TEST_F(SystemFiles, ShowAnotherRunsMarkUntilItEnds) {
  const Disk mine;
  const std::string folder = mine.real("out");
  mine.folders().enter(folder);
  EXPECT_FALSE(mine.folders().is_shared(folder));
  std::string temporary;
  {
    const Disk other;
    other.folders().enter(folder);
    EXPECT_TRUE(mine.folders().is_shared(folder));
    EXPECT_FALSE(mine.folders().remove_if_unused(folder));
    temporary = "out/" + other.folders().temporary_name();
    std::ofstream(temporary) << "half";
    Disk().folders().sweep(folder);
    EXPECT_EQ(mine.stat(temporary).kind, FileKind::file);
  }
  mine.folders().sweep(folder);
  EXPECT_TRUE(mine.folders().remove_if_unused(folder));
}

}  // namespace
}  // namespace scanloom
