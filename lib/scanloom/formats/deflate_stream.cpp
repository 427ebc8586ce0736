#include "scanloom/formats/deflate_stream.hpp"

#include <igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <mutex>
#include <utility>

#include "scanloom/base/error.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

/// ISA-L's working memory.
struct DeflateMemory {
  isal_zstream stream;
  std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> tokens;
};

/// Memory that was used before, because fresh pages would cost more than a sprite does. It is not
/// thread_local, since MinGW frees a thread's variables before it runs their destructors.
class SpareDeflateMemory {
 public:
  std::unique_ptr<DeflateMemory> take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return std::make_unique_for_overwrite<DeflateMemory>();
    std::unique_ptr<DeflateMemory> memory = std::move(spare_.back());
    spare_.pop_back();
    return memory;
  }

  void give_back(std::unique_ptr<DeflateMemory> memory) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(std::move(memory));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<DeflateMemory>> spare_;
};

/// Windows has a function preserve xmm6 to xmm15, but ISA-L 2.30 saves them overlapping and so spoils what
/// its caller kept there.
SCANLOOM_NOINLINE int deflate_keeping_registers(isal_zstream& stream) {
#if defined(_MSC_VER)
  // longjmp restores them.
  std::jmp_buf registers;
  volatile int status = 0;
  if (setjmp(registers) == 0) {
    status = isal_deflate(&stream);
    std::longjmp(registers, 1);
  }
  return status;
#elif defined(_WIN32) && defined(__x86_64__)
  const int status = isal_deflate(&stream);
  // This has the compiler save them itself.
  asm volatile("" ::
                   : "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
                     "memory");
  return status;
#else
  return isal_deflate(&stream);
#endif
}

}  // namespace

InflateStream::InflateStream(ByteView packed) : state_(std::make_unique_for_overwrite<inflate_state>()) {
  isal_inflate_init(state_.get());
  state_->crc_flag = ISAL_ZLIB;
  state_->next_in = const_cast<uint8_t*>(packed.data());
  state_->avail_in = static_cast<uint32_t>(packed.size());
}

InflateStream::~InflateStream() = default;

size_t InflateStream::read_some(std::span<uint8_t> out) {
  state_->next_out = out.data();
  state_->avail_out = static_cast<uint32_t>(out.size());
  if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) {
    throw Error("the compressed pixels are damaged").hint("copy or save the file again");
  }
  return out.size() - state_->avail_out;
}

void InflateStream::read(std::span<uint8_t> out) {
  if (read_some(out) < out.size()) {
    throw Error("the compressed pixels are truncated").hint("copy or save the file again");
  }
}

void InflateStream::finish() {
  std::array<uint8_t, 1> spare{};
  read_some(spare);
}

uint32_t adler32_of(ByteView bytes, uint32_t previous) {
  return isal_adler32(previous, bytes.data(), bytes.size());
}

DeflatedPiece deflate_piece(ByteView bytes, bool last) {
  return deflate_piece(bytes.size(), last, [&] { return bytes; });
}

DeflatedPiece deflate_piece(size_t size, bool last, const std::function<ByteView()>& next) {
  static SpareDeflateMemory spare;
  std::unique_ptr<DeflateMemory> memory = spare.take();
  // Data that will not shrink may take a little over 8 bits a byte, and a table for each block.
  const size_t room = size + size / 8 + 1024;
  const auto packed = std::make_unique_for_overwrite<uint8_t[]>(room);
  isal_zstream& stream = memory->stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = memory->tokens.data();
  stream.level_buf_size = static_cast<uint32_t>(memory->tokens.size());

  uint32_t adler = 1;
  for (size_t done = 0; done < size;) {
    ByteView part = next();
    adler = adler32_of(part, adler);
    if (std::exchange(done, done + part.size()) == 0) {
      // With no history, ISA-L 2.30 lets its state's address into a hash, so its output varies from run to
      // run. Therefore the first byte goes in a stored block of its own, and is the history of the rest.
      const std::array<uint8_t, 6> opening{0, 1, 0, 0xFE, 0xFF, part.front()};
      stream.next_out = std::ranges::copy(opening, packed.get()).out;
      stream.avail_out = static_cast<uint32_t>(room - opening.size());
      isal_deflate_set_dict(&stream, const_cast<uint8_t*>(part.data()), 1);
      part = part.subspan(1);
    }
    stream.end_of_stream = last && done == size ? 1 : 0;
    stream.flush = last || done < size ? NO_FLUSH : FULL_FLUSH;
    stream.next_in = const_cast<uint8_t*>(part.data());
    stream.avail_in = static_cast<uint32_t>(part.size());
    if (deflate_keeping_registers(stream) != COMP_OK || stream.avail_in > 0 || stream.avail_out == 0)
      throw Error("the pixels could not be compressed");
  }
  uint8_t* const end = stream.next_out;
  spare.give_back(std::move(memory));
  return {{packed.get(), end}, adler, size};
}

Bytes PieceJoiner::join(DeflatedPiece piece, bool last) {
  Bytes bytes = std::move(piece.packed);
  if (!started_) bytes.insert(bytes.begin(), {0x78, 0x01});
  started_ = true;
  adler_ = adler32_combine(adler_, piece.adler, static_cast<z_off_t>(piece.plain_size));
  for (int shift = 24; last && shift >= 0; shift -= 8) bytes.push_back(static_cast<uint8_t>(adler_ >> shift));
  return bytes;
}

}  // namespace scanloom
