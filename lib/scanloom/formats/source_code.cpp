#include "scanloom/formats/source_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace scanloom {
namespace {

std::string_view c_element_type(const SourceData::Array& array) {
  return array.element_bytes == 1 ? "uint8_t" : array.element_bytes == 2 ? "uint16_t" : "uint32_t";
}

/// C has no empty arrays.
size_t c_length(const SourceData::Array& array) {
  return std::max<size_t>(array.values.size(), 1);
}

std::string assembly_start(const std::string& name, Assembler assembler) {
  switch (assembler) {
    case Assembler::ca65:
      return fmt::format("\t.rodata\n\t.export {0}, _{0}, {0}_end\n{0}:\n_{0}:\n", name);
    case Assembler::sdas:
      return fmt::format("\t.area _CODE\n\t.globl {0}, _{0}, {0}_end\n{0}:\n_{0}:\n", name);
    case Assembler::gnu:
      return fmt::format("\t.section .rodata\n\t.balign 4\n\t.globl {0}, {0}_end\n{0}:\n", name);
    case Assembler::rgbds:
      break;
  }
  return fmt::format("SECTION \"{0}\", ROMX\n{0}::\n", name);
}

}  // namespace

void append_number_lines(std::string& text, std::span<const uint32_t> values, std::string_view start,
                         std::string_view end) {
  constexpr size_t per_line = 16;
  for (size_t first = 0; first < values.size(); first += per_line) {
    fmt::format_to(std::back_inserter(text), "{}{:3}{}\n", start,
                   fmt::join(values.subspan(first, std::min(per_line, values.size() - first)), ", "), end);
  }
}

std::string encode_c_declarations(const SourceData& data, std::string_view guard_name) {
  std::string text = fmt::format(
      "/* Made by scanloom. */\n#ifndef SCANLOOM_DATA_{0}\n#define SCANLOOM_DATA_{0}\n\n#include "
      "<stdint.h>\n\n",
      guard_name);
  if (!data.types.empty()) text += data.types + "\n";
  for (const SourceData::Number& number : data.numbers)
    text += fmt::format("#define {} {}\n", number.name, number.value);
  for (const SourceData::Array& array : data.arrays)
    text += fmt::format("#define {}_length {}\n", array.name, array.values.size());
  text += "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
  for (const SourceData::Array& array : data.arrays)
    text += fmt::format("extern const {} {}[{}];\n", c_element_type(array), array.name, c_length(array));
  return text + data.declarations + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
}

std::string encode_c_definitions(const SourceData& data) {
  std::string text =
      "/* Made by scanloom. */\n#include <stdint.h>\n\n"
      "#if defined(__cplusplus)\n#define SCANLOOM_DATA extern \"C\"\n#else\n#define SCANLOOM_DATA\n#endif\n"
      "#if defined(__GNUC__)\n#define SCANLOOM_ALIGNED __attribute__((aligned(4)))\n#else\n#define "
      "SCANLOOM_ALIGNED\n#endif\n";
  for (const SourceData::Array& array : data.arrays) {
    text += fmt::format("\nSCANLOOM_DATA const {} {}[{}] SCANLOOM_ALIGNED = {{\n{}", c_element_type(array),
                        array.name, c_length(array), array.values.empty() ? "  0\n" : "");
    append_number_lines(text, array.values, "  ", ",");
    text += "};\n";
  }
  return text;
}

std::string encode_assembly(const SourceData& data, Assembler assembler, bool big_endian) {
  const bool rgbds = assembler == Assembler::rgbds;
  std::string text = assembler == Assembler::gnu ? "/* Made by scanloom. */\n" : "; Made by scanloom.\n";
  for (const SourceData::Array& array : data.arrays) {
    std::vector<uint32_t> bytes;
    for (const uint32_t value : array.values) {
      for (int i = 0; i < array.element_bytes; ++i)
        bytes.push_back(value >> 8 * (big_endian ? array.element_bytes - 1 - i : i) & 0xFF);
    }
    text += "\n" + assembly_start(array.name, assembler);
    append_number_lines(text, bytes, rgbds ? "\tdb " : "\t.byte ", "");
    text += array.name + (rgbds ? "_end::\n" : "_end:\n");
  }
  return text;
}

}  // namespace scanloom
