#include "scanloom/project/write_area.hpp"

#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/jobs/batch.hpp"

namespace scanloom {

bool WriteArea::expects(const std::string& place) const {
  if (file.empty()) return is_at_or_under(place, folder);
  const size_t stem = file.size() - file_extension(file).size();
  return place.size() > stem && place.compare(0, stem, file, 0, stem) == 0 &&
         std::string_view(".-_0123456789").find(place[stem]) != std::string_view::npos &&
         place.find('/', stem) == std::string::npos;
}

bool WriteArea::may_change(const std::string& caseless_place) const {
  if (is_at_or_under(caseless_folder, caseless_place)) return true;
  if (!is_under(caseless_place, caseless_folder)) return false;
  return file.empty() || caseless_place.find('/', caseless_folder.size() + 1) == std::string::npos ||
         caseless_place.starts_with(caseless_stem);
}

std::vector<WriteArea> write_areas(const Disk& disk, const std::vector<std::string>& arguments) {
  std::vector<WriteArea> areas;
  for (const std::string& argument : arguments) {
    const std::string path = normal_path(argument);
    for (const std::string& place : std::set{disk.absolute(path), disk.real_entry(path), disk.real(path)})
      areas.push_back(names_a_file(argument) ? WriteArea{parent_folder(place), place} : WriteArea{place, ""});
  }
  return areas;
}

}  // namespace scanloom
