#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/base/hash.hpp"
#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/project/write_area.hpp"
#include "scanloom/workspace/protected_files.hpp"

namespace scanloom {

/// The keys that any step takes besides its tool's own options.
struct StepSettings {
  bool golden = false;
  bool strict = false;
  bool quiet = false;
  /// How `check` compares the images of a golden step.
  CompareOptions comparing;

  void declare(Options& options) {
    options.flag("golden", golden, "Have `check` compare this step's outputs with the golden folder");
    options.flag("strict", strict, "Treat a warning of this step as an error");
    options.flag("quiet", quiet, "Print no warnings for this step");
    comparing.declare(options);
  }
};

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
  /// Of its input arguments.
  Hash inputs;
  /// What the project file says of it that can change an output or its verdict, whichever folder is the
  /// output folder: a name made of its tool and output, and its other keys.
  std::string title;
  Json definition = Json::object();
  /// The paths that its arguments say it reads and writes.
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  std::vector<WriteArea> areas;

  /// Whether its arguments say that it writes this real path.
  [[nodiscard]] bool expects(const std::string& real_path) const;
};

/// Every path in it is canonical for `disk`, whose root is the project file's folder.
struct Project {
  /// A project with no steps yet, in this folder.
  explicit Project(const std::string& folder = ".", FileSystem& files = system_files())
      : disk(folder, files) {}

  Disk disk;
  std::string file;
  std::string out;
  std::string golden;
  /// Where those two lead.
  std::string real_out;
  std::string real_golden;
  std::vector<Step> steps;
  /// Of `file`, from before it was read.
  Location location;

  [[nodiscard]] bool has_golden_step() const;
  /// Whether there are goldens, in a folder of their own, that a build has to leave alone.
  [[nodiscard]] bool guards_goldens() const;
  /// Whether a real path lies where only builds put files. An output folder that holds the project is no
  /// such.
  [[nodiscard]] bool is_in_output_folder(const std::string& place) const;
  /// Whether the output folder lies inside a folder that the step takes its inputs from.
  [[nodiscard]] bool has_out_among_inputs(const Step& step) const;
  /// The real path of an input argument; for a glob, of the folder where it starts.
  [[nodiscard]] std::string read_place(const std::string& argument) const;
  /// The reading of the project file itself.
  [[nodiscard]] Observation own_file() const;
  /// What no step may write: the project file, and the goldens.
  [[nodiscard]] ProtectedFiles protected_files() const;
};

constexpr std::string_view default_project_file = "scanloom.json";

/// The project file that a path names: itself, or the one in that folder. Empty is the current folder.
std::string project_file_at(const Disk& here, const std::string& path);

/// `out`, unless empty, replaces the project's own and is relative to the current folder.
std::unique_ptr<Project> load_project(const std::string& path, const std::string& out,
                                      FileSystem& files = system_files());

/// Fills in a project whose `disk` is set, and whose `out` is set if it overrides the file's.
void parse_project(ByteView bytes, Project& project);

}  // namespace scanloom
