#pragma once

// Arrays and numbers as source code for a game's build: C89, which also compiles as C++, or assembly.

#include <span>
#include <string>
#include <vector>

#include "scanloom/model/console/system.hpp"

namespace scanloom {

/// Stands in the first line of all such code.
constexpr std::string_view source_mark = "Made by scanloom.";

/// Each name is an identifier: see c_identifier.
struct SourceData {
  struct Number {
    std::string name;
    int64_t value = 0;
  };
  struct Array {
    std::string name;
    /// An array of bytes is aligned to 4, for consoles that copy words.
    int element_bytes = 1;
    std::vector<uint32_t> values = {};
  };

  std::vector<Number> numbers = {};
  std::vector<Array> arrays = {};
  /// Further C for the header: before the numbers, and after the arrays.
  std::string types = {};
  std::string declarations = {};
};

/// Declares the arrays, and defines the numbers and each array's NAME_length as macros.
std::string encode_c_declarations(const SourceData& data, std::string_view guard_name);
/// Defines the arrays, and needs no header.
std::string encode_c_definitions(const SourceData& data);
/// Defines each array as NAME, with NAME_end after it, and under the name that the toolchain's C compiler
/// looks for.
std::string encode_assembly(const SourceData& data, Assembler assembler, bool big_endian);

/// Appends the values as lines of 16, each starting with `start` and ending with `end`.
void append_number_lines(std::string& text, std::span<const uint32_t> values, std::string_view start,
                         std::string_view end);

}  // namespace scanloom
