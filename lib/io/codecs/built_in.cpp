// ISA-L, zstd, xz and bzip2. The last three compress at their own commands' default levels.
#include <new>

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "io/codecs/codec.hpp"
#include "io/codecs/shared_library.hpp"

namespace lexrow::io {
namespace {

struct Isal : SharedLibrary {
  Isal() : SharedLibrary({"libisal.so.2"}) {}
  LEXROW_IMPORT(isal_deflate_stateless);
  LEXROW_IMPORT(isal_deflate_stateless_init);
  LEXROW_IMPORT(isal_inflate);
  LEXROW_IMPORT(isal_inflate_init);
};

struct Zstd : SharedLibrary {
  Zstd() : SharedLibrary({"libzstd.so.1"}) {}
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
  Lzma() : SharedLibrary({"liblzma.so.5"}) {}
  LEXROW_IMPORT(lzma_code);
  LEXROW_IMPORT(lzma_end);
  LEXROW_IMPORT(lzma_stream_decoder);
#if LZMA_VERSION >= 50040000
  LEXROW_IMPORT(lzma_stream_decoder_mt);
#endif
  LEXROW_IMPORT(lzma_stream_encoder_mt);
};

struct Bzip2 : SharedLibrary {
  Bzip2() : SharedLibrary({"libbz2.so.1.0", "libbz2.so.1"}) {}
  LEXROW_IMPORT(BZ2_bzCompress);
  LEXROW_IMPORT(BZ2_bzCompressEnd);
  LEXROW_IMPORT(BZ2_bzCompressInit);
  LEXROW_IMPORT(BZ2_bzDecompress);
  LEXROW_IMPORT(BZ2_bzDecompressEnd);
  LEXROW_IMPORT(BZ2_bzDecompressInit);
};

void require_memory(bool found) {
  if (!found) throw std::bad_alloc();
}

/// Points a stream of ISA-L, liblzma or libbz2 at the buffers, calls `run`, and shortens them.
template <class Stream, class Run>
auto run_on(Stream& stream, std::string_view& input, std::span<char>& output, const Run& run) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
  stream.avail_in = input.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.data());
  stream.avail_out = output.size();
  const auto status = run();
  input.remove_prefix(input.size() - stream.avail_in);
  output = output.last(stream.avail_out);
  return status;
}

class Inflater final : public Transform {
 public:
  Inflater() {
    isal_.isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
  }

  Status step(std::string_view& input, std::span<char>& output, bool /*last*/) override {
    const int status = run_on(state_, input, output, [&] { return isal_.isal_inflate(&state_); });
    if (status != ISAL_DECOMP_OK) return Status::corrupt;
    return state_.block_state == ISAL_BLOCK_FINISH ? Status::finished : Status::unfinished;
  }

 private:
  const Isal& isal_ = loaded<Isal>();
  inflate_state state_;
};

class Deflater final : public Transform {
 public:
  Deflater() {
    isal_.isal_deflate_stateless_init(&stream_);
    stream_.level = 2;
    stream_.level_buf = table_;
    stream_.level_buf_size = sizeof table_;
    stream_.gzip_flag = IGZIP_GZIP_NO_HDR;
    stream_.end_of_stream = 1;
  }

  Status step(std::string_view& input, std::span<char>& output, bool /*last*/) override {
    const auto run = [&] { return isal_.isal_deflate_stateless(&stream_); };
    return run_on(stream_, input, output, run) == COMP_OK ? Status::finished : Status::corrupt;
  }

 private:
  const Isal& isal_ = loaded<Isal>();
  isal_zstream stream_;
  alignas(16) u8 table_[ISAL_DEF_LVL2_DEFAULT];
};

/// In this class and that of bzip2, 0 `threads` means decompression.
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
  /// Compresses.
  explicit XzTransform(unsigned threads) {
    const lzma_mt options{
        .threads = threads, .preset = LZMA_PRESET_DEFAULT, .check = LZMA_CHECK_CRC64};
    require_memory(lzma_.lzma_stream_encoder_mt(&stream_, &options) == LZMA_OK);
  }

  /// Decompresses. Threads need liblzma 5.4, and a stream of several blocks that state their sizes.
  XzTransform([[maybe_unused]] unsigned threads, [[maybe_unused]] u64 memory) {
#if LZMA_VERSION >= 50040000
    if (threads > 1) {
      const lzma_mt options{
          .threads = threads, .memlimit_threading = memory, .memlimit_stop = UINT64_MAX};
      require_memory(lzma_.lzma_stream_decoder_mt(&stream_, &options) == LZMA_OK);
      return;
    }
#endif
    require_memory(lzma_.lzma_stream_decoder(&stream_, UINT64_MAX, 0) == LZMA_OK);
  }

  ~XzTransform() override { lzma_.lzma_end(&stream_); }

  Status step(std::string_view& input, std::span<char>& output, bool last) override {
    const lzma_ret status = run_on(stream_, input, output, [&] {
      return lzma_.lzma_code(&stream_, last ? LZMA_FINISH : LZMA_RUN);
    });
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
    const int status = run_on(stream_, input, output, [&] {
      return compresses_ ? bzip2_.BZ2_bzCompress(&stream_, last ? BZ_FINISH : BZ_RUN)
                         : bzip2_.BZ2_bzDecompress(&stream_);
    });
    require_memory(status != BZ_MEM_ERROR);
    if (status == BZ_STREAM_END) return Status::finished;
    return status >= 0 ? Status::unfinished : Status::corrupt;
  }

 private:
  const Bzip2& bzip2_ = loaded<Bzip2>();
  bool compresses_;
  bz_stream stream_{};
};

class BuiltIn final : public Codecs {
 public:
  std::unique_ptr<Transform> decompressor(Codec codec, unsigned threads,
                                          std::size_t memory) override {
    if (codec == Codec::xz) return std::make_unique<XzTransform>(threads, memory);
    return codec == Codec::gzip ? std::make_unique<Inflater>() : make(codec, 0);
  }
  std::unique_ptr<Transform> compressor(Codec codec, unsigned threads) override {
    return codec == Codec::gzip ? std::make_unique<Deflater>() : make(codec, threads);
  }

 private:
  static std::unique_ptr<Transform> make(Codec codec, unsigned threads) {
    if (codec == Codec::zstd) return std::make_unique<ZstdTransform>(threads);
    if (codec == Codec::xz) return std::make_unique<XzTransform>(threads);
    return std::make_unique<Bzip2Transform>(threads);
  }
};

}  // namespace

Codecs& built_in_codecs() {
  static BuiltIn codecs;
  return codecs;
}

}  // namespace lexrow::io
