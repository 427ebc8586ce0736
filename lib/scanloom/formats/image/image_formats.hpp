#pragma once

// The table of image formats: the one way in to every reader and writer. An extension is always as
// file_extension gives it.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/formats/image/aseprite/aseprite.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

struct DecodeOptions {
  /// Gives the palette of an SPR, which holds none. It is not called for other formats.
  std::function<Palette()> spr_palette = {};
  /// Only this frame is wanted, counted from 0.
  std::optional<int> frame = {};
  /// A JPEG is not turned by its EXIF orientation.
  bool as_stored = false;
  /// Of an Aseprite file.
  LayerChoice layers = {};
};

struct EncodeOptions {
  /// The picture's name, such as its file's stem: any text. A C header's identifiers are made from it.
  std::string name = "image";
  Compression compression = Compression::fast;
  /// Of a JPEG, from 1 to 100.
  int quality = 90;
  /// Of `planar`.
  std::optional<int> planes = {};
};

struct ImageFormat {
  struct Decoding {
    Bytes file;
    Diagnostics& diagnostics;
    Workers& workers;
    const DecodeOptions& options;
  };
  struct Encoding {
    const Image& image;
    const EncodeOptions& options;
    Workers& workers;
  };
  enum class Alpha : uint8_t { none, on_or_off, truecolor_only, all };

  /// As `info` gives it.
  std::string_view name;
  /// The first is the one that is written.
  std::vector<std::string_view> extensions;

  // Reading. A format with no `decode` is only written.
  /// As messages spell it.
  std::string_view title = {};
  bool (*has_signature)(ByteView) = nullptr;
  /// The signature is so short that other formats' are tried first.
  bool weak_signature = false;
  /// A file need have no signature, and so its extension is enough.
  bool known_by_extension = false;
  /// With `known_by_extension`: whether a file has the size of a sound one, and so is one whatever it starts
  /// with.
  bool (*has_size)(ByteView) = nullptr;
  /// The extension is as likely to mean something else, so a folder's files are not taken for pictures.
  bool only_when_named = false;
  Sprite (*decode)(Decoding&) = nullptr;
  /// `decode` gives only the frame that is wanted.
  bool picks_frame = false;

  // Writing. A format with no `encode` is only read.
  /// As `--to` takes it.
  std::string_view output_name = {};
  Bytes (*encode)(const Encoding&) = nullptr;
  /// Set when one file can hold several frames.
  Bytes (*encode_animation)(const Sprite&) = nullptr;
  Alpha alpha = Alpha::none;
  /// It takes indexed pictures only. SPR's transparent index must be 0 already.
  bool needs_indices = false;
  bool takes_16_bits = false;
  /// It is indices and nothing else, so a palette made for it would be lost, and frames can follow each other
  /// in one file.
  bool bare_indices = false;
};

/// In the order of messages and of `--help`.
const std::vector<ImageFormat>& image_formats();

/// By the content, and by the extension for the formats that have no signature. Null when it is no image.
const ImageFormat* image_format_of(ByteView file, std::string_view extension);
/// Whether files with this extension are images or sprites that can be read.
bool is_image_extension(std::string_view extension);
/// Every frame of any image file, or the one that is wanted; there is at least one.
Sprite decode_sprite(Bytes file, std::string_view extension, Diagnostics& diagnostics, Workers& workers,
                     const DecodeOptions& options = {});
/// The sprite with one of its frames and no tags. A frame that it lacks is an Error.
Sprite only_frame(Sprite sprite, int frame);

/// The formats that can be written, in the table's order.
std::vector<const ImageFormat*> output_formats();
/// The one of those that an extension stands for, or null.
const ImageFormat* output_format_of(std::string_view extension);
/// Indexed stays indexed wherever the format can hold it. Transparency or depth that it cannot hold is a
/// warning, which names no file; a size that it cannot hold is an Error.
Bytes encode_image(const Image& image, const ImageFormat& format, const EncodeOptions& options,
                   Diagnostics& diagnostics, Workers& workers);
/// The same for frames with their timing, in a format that has `encode_animation`.
Bytes encode_animation(const Sprite& sprite, const ImageFormat& format, Diagnostics& diagnostics);

}  // namespace scanloom
