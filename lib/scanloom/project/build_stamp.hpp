#pragma once

#include "scanloom/base/workers.hpp"
#include "scanloom/project/build_state.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// A stamp says in few bytes how the disk looked when a build left nothing to do. While it holds, the next
/// build need not decode the state. It decides nothing else: on any doubt the state does.
///
/// `key` stands for all besides files that the build depended on, and `own` for the files of the state.
/// Nothing when a step is incomplete, or a file's stat is no proof of its content.
std::optional<Bytes> encode_build_stamp(Hash key, const std::vector<StepRecord>& steps, const Trace& own);

/// If the stamp holds, an outcome for each step with its warnings alone. A damaged stamp does not hold. A
/// look at the disk that fails is an Error.
std::optional<std::vector<Outcome>> check_build_stamp(ByteView stamp, Hash key, const Workspace& workspace,
                                                      Workers& workers);

}  // namespace scanloom
