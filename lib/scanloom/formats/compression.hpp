#pragma once

namespace scanloom {

/// What a PNG is written for. `fast` streams; `small` holds the whole picture and tries several ways.
enum class Compression { fast, small };

}  // namespace scanloom
