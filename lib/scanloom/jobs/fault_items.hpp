#pragma once

#include "scanloom/base/error.hpp"
#include "scanloom/jobs/job.hpp"

namespace scanloom {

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

}  // namespace scanloom
