#pragma once

#include "scanloom/commands/sprite_options.hpp"
#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// The inputs of a job that makes one picture from the frames of many files, and still reports each bad one.
class FrameInputs {
 public:
  /// Finds the files that `arguments` name, and plans `item`, which calls load().
  Plan plan(Context& context, const std::vector<std::string>& arguments, Item item);

  /// The sprites of each of files(). The first bad file is thrown, and the others fail in the next round.
  std::vector<std::vector<SpritePart>> load(Context& context, const ImageReadOptions& read,
                                            const SpriteOptions& options = {});

  [[nodiscard]] const std::vector<Input>& files() const { return files_; }

 private:
  std::vector<Input> files_;
  std::vector<Error> later_faults_;
};

}  // namespace scanloom
