#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/base/hash.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/project/step_settings.hpp"
#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// A command line spelled as JSON, with its job ready to plan.
struct Step {
  /// Such as `steps[2]`.
  std::string place;
  const Command* command = nullptr;
  std::unique_ptr<Job> job;
  StepSettings settings;
  /// What a build knows the step by after others are added or moved: its tool and output.
  std::string identity;
  Hash options;
  /// The paths that its arguments say it reads and writes.
  std::vector<std::string> reads;
  std::vector<std::string> writes;
};

/// Every path in it is canonical for `disk`, whose root is the project file's folder.
struct Project {
  Disk disk;
  std::string file;
  std::string out;
  std::string golden;
  std::vector<Step> steps;
  /// Of `file`, from before it was read.
  Stamp stamp = {};
};

constexpr std::string_view default_project_file = "scanloom.json";

/// The project file that a path names: itself, or the one in that folder. Empty is the current folder.
std::string project_file_at(const std::string& path);

/// `out`, unless empty, replaces the project's own and is relative to the current folder.
Project load_project(const std::string& path, const std::string& out);

/// Fills in a project whose `disk` is set, and whose `out` is set if it overrides the file's.
void parse_project(ByteView bytes, Project& project);

}  // namespace scanloom
