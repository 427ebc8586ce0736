#pragma once

#include <string>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

/// RFC 4648, padded, on one line.
std::string encode_base64(ByteView bytes);
/// White space is skipped and padding is optional. Any other character is an Error.
Bytes decode_base64(std::string_view text);

}  // namespace scanloom
