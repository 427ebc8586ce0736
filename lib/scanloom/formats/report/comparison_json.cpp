#include "scanloom/formats/report/comparison_json.hpp"

#include <limits>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

std::vector<JsonField> items_if_present(const JsonField& object, std::string_view key) {
  const std::optional<JsonField> list = object.find(key);
  return list ? list->items() : std::vector<JsonField>{};
}

}  // namespace

Json encode_comparison(const Comparison& comparison) {
  Json entry = Json::object({{"name", comparison.name},
                             {"status", verdict_name(comparison.verdict)},
                             {"pixels", comparison.pixels},
                             {"box", to_json(comparison.box)}});
  if (comparison.pixels > 0) entry.add("first", to_json(comparison.first));
  if (!comparison.frames.empty()) entry.add("frames", Json::array_of(comparison.frames));
  if (!comparison.findings.empty()) entry.add("findings", Json::array_of(comparison.findings));
  if (!comparison.why.empty()) entry.add("why", Json::array_of(comparison.why));
  if (comparison.renumbered) entry.add("renumbered", true);
  if (comparison.sources) entry.add("sources", Json::array_of(*comparison.sources));
  if (comparison.accepted) entry.add("accepted", true);
  return entry;
}

Comparison decode_comparison(const Json& document) {
  const JsonField entry(document);
  Comparison comparison{
      entry["name"].text(),
      static_cast<Verdict>(entry["status"].choice({verdict_names.begin(), verdict_names.end()})),
      entry["pixels"].integer64(0, std::numeric_limits<int64_t>::max())};
  if (comparison.pixels > 0) {
    comparison.box = read_rect(entry["box"]);
    comparison.first = read_point(entry["first"]);
  }
  for (const JsonField& frame : items_if_present(entry, "frames"))
    comparison.frames.push_back(frame.integer(0, limits::frames));
  for (const JsonField& line : items_if_present(entry, "findings"))
    comparison.findings.push_back(line.text());
  for (const JsonField& line : items_if_present(entry, "why")) comparison.why.push_back(line.text());
  comparison.renumbered = entry.boolean_or("renumbered", false);
  return comparison;
}

}  // namespace scanloom
