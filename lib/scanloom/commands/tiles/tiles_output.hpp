#pragma once

#include "scanloom/commands/tiles/tiles_options.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

/// Art that shares a bank. A name is a path under `-o`, without an ending.
struct NamedBank {
  struct Art {
    std::string input;
    std::string name;
    ConsoleArt art;
  };

  std::string name;
  TileBank bank;
  std::vector<Art> arts = {};
};

/// Writes the binary files, a JSON for each art, and the source code that the options ask for.
void save_console_files(Files& files, const std::string& folder, const NamedBank& named,
                        const ConsoleTarget& target, const TilesOptions& options);

}  // namespace scanloom
