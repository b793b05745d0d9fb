#include "io/codecs/transform.hpp"

#include <algorithm>
#include <new>

#include <bzlib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "io/codecs/shared_library.hpp"

namespace lexrow::io {
namespace {

struct Zstd : SharedLibrary {
  Zstd() : SharedLibrary("libzstd.so.1") {}
  LEXROW_IMPORT(ZSTD_CCtx_setParameter);
  LEXROW_IMPORT(ZSTD_DCtx_setParameter);
  LEXROW_IMPORT(ZSTD_compressStream2);
  LEXROW_IMPORT(ZSTD_createCCtx);
  LEXROW_IMPORT(ZSTD_createDCtx);
  LEXROW_IMPORT(ZSTD_decompressStream);
  LEXROW_IMPORT(ZSTD_freeCCtx);
  LEXROW_IMPORT(ZSTD_freeDCtx);
  LEXROW_IMPORT(ZSTD_getErrorCode);
};

struct Lzma : SharedLibrary {
  Lzma() : SharedLibrary("liblzma.so.5") {}
  LEXROW_IMPORT(lzma_code);
  LEXROW_IMPORT(lzma_end);
  LEXROW_IMPORT(lzma_stream_decoder);
  LEXROW_IMPORT(lzma_stream_encoder_mt);
};

struct Bzip2 : SharedLibrary {
  Bzip2() : SharedLibrary("libbz2.so.1") {}
  LEXROW_IMPORT(BZ2_bzCompress);
  LEXROW_IMPORT(BZ2_bzCompressEnd);
  LEXROW_IMPORT(BZ2_bzCompressInit);
  LEXROW_IMPORT(BZ2_bzDecompress);
  LEXROW_IMPORT(BZ2_bzDecompressEnd);
  LEXROW_IMPORT(BZ2_bzDecompressInit);
};

/// What a thread of each compressor takes, roughly.
constexpr u64 zstd_thread_bytes = 24 << 20;
constexpr u64 xz_thread_bytes = 170 << 20;

void require_memory(bool found) {
  if (!found) throw std::bad_alloc();
}

/// In the three classes, 0 `threads` means decompression.
class ZstdTransform final : public Transform {
 public:
  explicit ZstdTransform(unsigned threads)
      : compressor_(threads > 0 ? zstd_.ZSTD_createCCtx() : nullptr),
        decompressor_(threads > 0 ? nullptr : zstd_.ZSTD_createDCtx()) {
    require_memory(compressor_ != nullptr || decompressor_ != nullptr);
    if (threads > 0) {
      zstd_.ZSTD_CCtx_setParameter(compressor_, ZSTD_c_checksumFlag, 1);
      zstd_.ZSTD_CCtx_setParameter(compressor_, ZSTD_c_nbWorkers, static_cast<int>(threads));
    } else {
      zstd_.ZSTD_DCtx_setParameter(decompressor_, ZSTD_d_windowLogMax, 31);  // For `--long=31`.
    }
  }

  ~ZstdTransform() override {
    zstd_.ZSTD_freeCCtx(compressor_);
    zstd_.ZSTD_freeDCtx(decompressor_);
  }

  Status step(std::string_view& input, std::span<char>& output, bool last) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t left = decompressor_ != nullptr
                                 ? zstd_.ZSTD_decompressStream(decompressor_, &to, &from)
                                 : zstd_.ZSTD_compressStream2(compressor_, &to, &from,
                                                              last ? ZSTD_e_end : ZSTD_e_continue);
    input.remove_prefix(from.pos);
    output = output.subspan(to.pos);
    const ZSTD_ErrorCode error = zstd_.ZSTD_getErrorCode(left);
    require_memory(error != ZSTD_error_memory_allocation);
    if (error != ZSTD_error_no_error) return Status::corrupt;
    return left == 0 && (last || decompressor_ != nullptr) ? Status::finished : Status::unfinished;
  }

 private:
  const Zstd& zstd_ = loaded<Zstd>();
  ZSTD_CCtx* compressor_;
  ZSTD_DCtx* decompressor_;
};

class XzTransform final : public Transform {
 public:
  explicit XzTransform(unsigned threads) {
    const lzma_mt options{
        .threads = threads, .preset = LZMA_PRESET_DEFAULT, .check = LZMA_CHECK_CRC64};
    require_memory(LZMA_OK == (threads > 0 ? lzma_.lzma_stream_encoder_mt(&stream_, &options)
                                           : lzma_.lzma_stream_decoder(&stream_, UINT64_MAX,
                                                                       LZMA_CONCATENATED)));
  }

  ~XzTransform() override { lzma_.lzma_end(&stream_); }

  Status step(std::string_view& input, std::span<char>& output, bool last) override {
    stream_.next_in = reinterpret_cast<const u8*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<u8*>(output.data());
    stream_.avail_out = output.size();
    const lzma_ret status = lzma_.lzma_code(&stream_, last ? LZMA_FINISH : LZMA_RUN);
    input.remove_prefix(input.size() - stream_.avail_in);
    output = output.last(stream_.avail_out);
    require_memory(status != LZMA_MEM_ERROR);
    if (status == LZMA_STREAM_END) return Status::finished;
    return status == LZMA_OK || status == LZMA_BUF_ERROR ? Status::unfinished : Status::corrupt;
  }

 private:
  const Lzma& lzma_ = loaded<Lzma>();
  lzma_stream stream_{};
};

class Bzip2Transform final : public Transform {
 public:
  explicit Bzip2Transform(unsigned threads) : compresses_(threads > 0) {
    require_memory(BZ_OK == (compresses_ ? bzip2_.BZ2_bzCompressInit(&stream_, 9, 0, 0)
                                         : bzip2_.BZ2_bzDecompressInit(&stream_, 0, 0)));
  }

  ~Bzip2Transform() override {
    (compresses_ ? bzip2_.BZ2_bzCompressEnd : bzip2_.BZ2_bzDecompressEnd)(&stream_);
  }

  Status step(std::string_view& input, std::span<char>& output, bool last) override {
    stream_.next_in = const_cast<char*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = output.data();
    stream_.avail_out = output.size();
    const int status = compresses_ ? bzip2_.BZ2_bzCompress(&stream_, last ? BZ_FINISH : BZ_RUN)
                                   : bzip2_.BZ2_bzDecompress(&stream_);
    input.remove_prefix(input.size() - stream_.avail_in);
    output = output.last(stream_.avail_out);
    require_memory(status != BZ_MEM_ERROR);
    if (status == BZ_STREAM_END) return Status::finished;
    return status >= 0 ? Status::unfinished : Status::corrupt;
  }

 private:
  const Bzip2& bzip2_ = loaded<Bzip2>();
  bool compresses_;
  bz_stream stream_{};
};

std::unique_ptr<Transform> make_transform(Codec codec, unsigned threads) {
  if (codec == Codec::zstd) return std::make_unique<ZstdTransform>(threads);
  if (codec == Codec::xz) return std::make_unique<XzTransform>(threads);
  return std::make_unique<Bzip2Transform>(threads);
}

}  // namespace

std::unique_ptr<Transform> make_decompressor(Codec codec) { return make_transform(codec, 0); }

std::unique_ptr<Transform> make_compressor(Codec codec, unsigned threads, u64 memory) {
  const u64 thread_bytes = codec == Codec::xz ? xz_thread_bytes : zstd_thread_bytes;
  return make_transform(codec, std::clamp<u64>(memory / thread_bytes, 1, threads));
}

}  // namespace lexrow::io
