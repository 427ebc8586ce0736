#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

namespace scanloom {

/// Each test runs in an empty folder of the real disk.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(std::filesystem::create_directory(folder_));
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("scanloom-" + std::to_string(std::random_device()()));
};

}  // namespace scanloom
