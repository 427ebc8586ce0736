#pragma once

// The rules for `-o` and for one item an input, which most jobs share.

#include "scanloom/base/error.hpp"
#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// Whether `-o` names a file: it has an extension and does not end in `/`.
bool names_a_file(const std::string& output);

/// An input's output path without the extension: `-o`'s own when that is a file, else the input's name
/// mirrored under it.
std::string output_base(const std::string& output, const Input& input);

/// Throws when `-o` names a file and there are several inputs.
void check_one_input_for_file(Files& files, const std::string& output, const std::vector<Input>& inputs);

/// Writes a text file whose name the user did not choose. In the folder of `input`, where a file of that name
/// may be the user's own, one that lacks `mark` is not replaced.
void write_unless_foreign(Files& files, const std::string& path, std::string_view text,
                          const std::string& input, std::string_view mark);

/// One item for each input, keyed by its name and by `shared_key`: whatever else `run` took from plan().
Plan plan_each(const std::vector<Input>& inputs, std::function<void(Context&, const Input&)> run,
               const std::string& shared_key = "");

/// Items that only fail, so that a job whose one item reads many files still reports each bad one.
inline std::vector<Item> fault_items(const std::vector<Error>& faults) {
  std::vector<Item> items;
  items.reserve(faults.size());
  for (const Error& fault : faults) {
    items.push_back(
        {fault.file() + " " + std::to_string(items.size()), [fault](Context&) { throw Error(fault); }});
  }
  return items;
}

/// For an item that reads many files. Calls `read` for each in parallel, with its position and a loader of
/// its own. The warnings are given, and the faults returned, in the inputs' order.
std::vector<Error> read_each(Context& context, const std::vector<Input>& inputs,
                             const std::function<void(Loader&, size_t)>& read);

/// Throws one Error that tells of all the faults, if there are any. `result` is such as "no palette is made".
void throw_all(const std::vector<Error>& faults, std::string_view result);

}  // namespace scanloom
