#include "scanloom/workspace/case_clashes.hpp"

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {

void CaseClashes::add(const Output& output, std::vector<Error>& errors) {
  const auto [placed, is_new] = first_.emplace(std::string_view(without_case(output.place)), &output);
  const Output& first = *placed->second;
  any_alike_ |= !is_new;
  if (first.place == output.place) return;
  // The deepest folder that both name alike holds the parts that differ.
  std::string folder = parent_folder(output.place);
  while (!is_under(first.place, folder) && folder != root_of(folder)) folder = parent_folder(folder);
  if (!disk_.folders().ignores_case(folder)) return;
  errors.push_back(Error("this and " + first.path + " are one file on this disk, which ignores letter case")
                       .in(output.path)
                       .hint("rename one"));
}

}  // namespace scanloom
