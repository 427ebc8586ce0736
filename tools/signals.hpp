#pragma once

namespace scanloom {

/// Makes Ctrl-C and its kin remove the temporary files before they end the process, and makes a closed pipe
/// or a file size limit an ordinary write error.
void handle_signals();

}  // namespace scanloom
