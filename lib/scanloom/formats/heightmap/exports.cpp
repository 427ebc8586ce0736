#include "scanloom/formats/heightmap/exports.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "scanloom/base/json.hpp"

namespace scanloom {
namespace {

constexpr uint32_t glb_vertex_bytes = 32;
constexpr uint32_t glb_index_bytes = 4;
constexpr size_t glb_piece_bytes = size_t{1} << 20;

// OpenGL's numbers, which glTF uses.
constexpr int gltf_unsigned_short = 5123;
constexpr int gltf_unsigned_int = 5125;
constexpr int gltf_float = 5126;
constexpr int gltf_vertex_buffer = 34962;
constexpr int gltf_index_buffer = 34963;

struct GlbExtent {
  static constexpr float endless = std::numeric_limits<float>::infinity();

  uint32_t quads = 0;
  std::array<float, 3> least{endless, endless, endless};
  std::array<float, 3> most{-endless, -endless, -endless};

  [[nodiscard]] uint32_t vertex_bytes() const { return 4 * quads * glb_vertex_bytes; }
  [[nodiscard]] uint32_t index_bytes() const { return 6 * quads * glb_index_bytes; }
};

GlbExtent measure_glb_mesh(const QuadSource& mesh) {
  GlbExtent extent;
  mesh([&](const Quad& quad) {
    ++extent.quads;
    for (const Vector3& corner : quad.corners) {
      for (int axis = 0; axis < 3; ++axis) {
        extent.least.at(axis) = std::min(extent.least.at(axis), static_cast<float>(corner[axis]));
        extent.most.at(axis) = std::max(extent.most.at(axis), static_cast<float>(corner[axis]));
      }
    }
  });
  return extent;
}

/// The curve of IEC 61966-2-1. v^2.4 is v^2 times the fifth root of v^2, found by Newton's method because
/// pow() differs between machines.
double srgb_to_linear(double value) {
  if (value <= 0.04045) return value / 12.92;
  const double base = (value + 0.055) / 1.055;
  const double square = base * base;
  double root = 1;
  for (int round = 0; round < 20; ++round) root = (4 * root + square / (root * root * root * root)) / 5;
  return square * root;
}

Json glb_accessor(int view, int offset, int component, uint32_t count, const char* type) {
  return Json::object({{"bufferView", view},
                       {"byteOffset", offset},
                       {"componentType", component},
                       {"count", count},
                       {"type", type}});
}

Json glb_accessors(const GlbExtent& extent) {
  Json positions = glb_accessor(0, 0, gltf_float, 4 * extent.quads, "VEC3");
  positions.add("min", Json::array_of(extent.least));
  positions.add("max", Json::array_of(extent.most));
  Json colors = glb_accessor(0, 24, gltf_unsigned_short, 4 * extent.quads, "VEC4");
  colors.add("normalized", true);
  return Json::array({positions, glb_accessor(0, 12, gltf_float, 4 * extent.quads, "VEC3"), colors,
                      glb_accessor(1, 0, gltf_unsigned_int, 6 * extent.quads, "SCALAR")});
}

std::string glb_description(const GlbExtent& extent) {
  const auto only = [](std::initializer_list<Json::Member> members) {
    return Json::array({Json::object(members)});
  };
  const Json attributes = Json::object({{"POSITION", 0}, {"NORMAL", 1}, {"COLOR_0", 2}});
  const Json vertices = Json::object({{"buffer", 0},
                                      {"byteLength", extent.vertex_bytes()},
                                      {"byteStride", glb_vertex_bytes},
                                      {"target", gltf_vertex_buffer}});
  const Json indices = Json::object({{"buffer", 0},
                                     {"byteOffset", extent.vertex_bytes()},
                                     {"byteLength", extent.index_bytes()},
                                     {"target", gltf_index_buffer}});
  std::string text =
      Json::object({{"asset", Json::object({{"version", "2.0"}, {"generator", "scanloom"}})},
                    {"scene", 0},
                    {"scenes", only({{"nodes", Json::array({0})}})},
                    {"nodes", only({{"mesh", 0}})},
                    {"meshes", only({{"primitives",
                                      only({{"attributes", attributes}, {"indices", 3}, {"material", 0}})}})},
                    {"materials", only({{"pbrMetallicRoughness", Json::object({{"metallicFactor", 0}})}})},
                    {"accessors", glb_accessors(extent)},
                    {"bufferViews", Json::array({vertices, indices})},
                    {"buffers", only({{"byteLength", extent.vertex_bytes() + extent.index_bytes()}})}})
          .dump_line();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  return text;
}

Bytes glb_head(const GlbExtent& extent) {
  const std::string description = glb_description(extent);
  const uint32_t data_bytes = extent.vertex_bytes() + extent.index_bytes();
  ByteWriter head;
  head.append("glTF");
  head.u32(2);
  head.u32(12 + 8 + description.size() + 8 + data_bytes);
  head.u32(description.size());
  head.append("JSON");
  head.append(description);
  head.u32(data_bytes);
  head.append("BIN");
  head.u8(0);
  return head.finish();
}

void write_glb_vertices(const Quad& quad, const std::array<uint16_t, 256>& linear, ByteWriter& piece) {
  for (const Vector3& corner : quad.corners) {
    for (const double value : {corner.x, corner.y, corner.z, quad.normal.x, quad.normal.y, quad.normal.z}) {
      piece.u32(std::bit_cast<uint32_t>(static_cast<float>(value)));
    }
    for (const uint8_t sample : {quad.color.r, quad.color.g, quad.color.b}) piece.u16(linear[sample]);
    piece.u16(0xFFFF);
  }
}

}  // namespace

void write_r16(RowSource& heights, const ByteSink& out) {
  for (int band = 0; band < band_count(heights.layout().size); ++band) {
    Image rows = heights.read_band(band);
    const std::span<uint8_t> bytes = rows.bytes();
    for (size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
    out(bytes);
  }
}

void write_glb(const QuadSource& mesh, const ByteSink& out) {
  const GlbExtent extent = measure_glb_mesh(mesh);
  out(glb_head(extent));

  std::array<uint16_t, 256> linear{};
  for (int i = 0; i < 256; ++i)
    linear.at(i) = static_cast<uint16_t>(std::lround(srgb_to_linear(i / 255.0) * 65535));
  ByteWriter piece;
  const auto pass_on_when_full = [&] {
    if (piece.size() >= glb_piece_bytes) out(std::exchange(piece, {}).view());
  };
  mesh([&](const Quad& quad) {
    write_glb_vertices(quad, linear, piece);
    pass_on_when_full();
  });
  for (uint32_t quad = 0; quad < extent.quads; ++quad) {
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) piece.u32(4 * quad + corner);
    pass_on_when_full();
  }
  out(piece.view());
}

}  // namespace scanloom
