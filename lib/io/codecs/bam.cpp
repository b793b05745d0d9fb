// htslib reads only from a descriptor. So a thread relays the inflated bytes to it through a
// socket, and pipes, damaged streams and progress work as for any other input.
#include "io/codecs/bam.hpp"

#include <algorithm>
#include <future>
#include <vector>

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hts_log.h>
#include <htslib/sam.h>
#include <sys/socket.h>

#include "base/failure.hpp"
#include "base/text_buffer.hpp"
#include "io/codecs/shared_library.hpp"
#include "runs/block_source.hpp"

namespace lexrow::io {
namespace {

struct Htslib : SharedLibrary {
  Htslib() : SharedLibrary({"libhts.so.3"}) { hts_set_log_level(HTS_LOG_OFF); }
  LEXROW_IMPORT(bam_destroy1);
  LEXROW_IMPORT(bam_hdr_read);
  LEXROW_IMPORT(bam_init1);
  LEXROW_IMPORT(bam_read1);
  LEXROW_IMPORT(bgzf_close);
  LEXROW_IMPORT(bgzf_dopen);
  LEXROW_IMPORT(hts_set_log_level);
  LEXROW_IMPORT(sam_hdr_destroy);
};

constexpr u64 relay_bytes_per_thread = 512 << 10;

class BamDecoder final : public runs::BlockSource {
 public:
  BamDecoder(Input& input, unsigned threads) : name_(input.name()) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_system("read", name_);
    base::File near(ends[0], name_);
    try {
      relay_ = std::async(std::launch::async, relay, std::ref(input), base::File(ends[1], name_),
                          threads);
    } catch (const std::system_error& error) {
      fail_system("start a thread to read", name_, error.code().value());
    }
    stream_.reset(hts_.bgzf_dopen(fcntl(near.descriptor(), F_DUPFD_CLOEXEC, 0), "r"));
    near.close();
    if (!record_) throw std::bad_alloc();
    if (!stream_) fail_reading(errno);
    errno = 0;
    sam_hdr_t* const header = hts_.bam_hdr_read(stream_.get());
    if (header == nullptr) fail("the BAM header is truncated or corrupt");
    hts_.sam_hdr_destroy(header);
  }

 private:
  /// Ends early if the other end is closed. The socket closes on return, which tells htslib.
  static void relay(Input& input, base::File given, unsigned threads) {
    const base::File socket = std::move(given);
    base::ThreadPool pool(threads);
    std::vector<char> buffer(relay_bytes_per_thread * threads);
    while (const u64 size = input.read(buffer, pool)) {
      for (u64 done = 0; done < size;) {
        const ssize_t sent = send(socket.descriptor(), &buffer[done], size - done, MSG_NOSIGNAL);
        if (sent < 0 && (errno == EPIPE || errno == ECONNRESET)) return;
        if (sent < 0 && errno != EINTR) fail_system("read", socket.name());
        done += std::max<ssize_t>(sent, 0);
      }
    }
  }

  std::optional<std::string_view> next_block(base::ThreadPool& /*pool*/) override {
    while (stream_) {
      errno = 0;
      const int status = hts_.bam_read1(stream_.get(), record_.get());
      if (status < -1) fail("a BAM record is truncated or corrupt");
      if (status == -1) {
        stop();
      } else if ((record_->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) == 0) {
        format(*record_);
        return text_.view();
      }
    }
    return std::nullopt;
  }

  // A read that was aligned to the other strand is stored as its reverse complement.
  void format(const bam1_t& record) {
    const u64 length = record.core.l_qseq;
    const bool reversed = bam_is_rev(&record);
    const char* const letters = reversed ? "NTGKCYSBAWRDMHVN" : "NACMGRSVTWYHKDBN";
    const u8* const bases = bam_get_seq(&record);
    const u8* const qualities = bam_get_qual(&record);
    text_.clear();
    text_.append('@');
    text_.append(bam_get_qname(&record));
    const int mate = record.core.flag & (BAM_FREAD1 | BAM_FREAD2);
    if (mate == BAM_FREAD1 || mate == BAM_FREAD2) text_.append(mate == BAM_FREAD1 ? "/1" : "/2");
    char* const sequence = text_.room(2 * length + 5) + 1;
    char* const quality = sequence + length + 3;
    for (u64 i = 0; i < length; ++i) sequence[i] = letters[bam_seqi(bases, i)];
    // 255 stands for a quality that is not known.
    for (u64 i = 0; i < length; ++i)
      quality[i] = static_cast<char>('!' + std::min<u8>(qualities[i], 93));
    if (reversed) {
      std::reverse(sequence, sequence + length);
      std::reverse(quality, quality + length);
    }
    sequence[-1] = quality[length] = '\n';
    std::copy_n("\n+\n", 3, sequence + length);
    text_.commit(quality + length + 1);
  }

  /// Throws what the relay met.
  void stop() {
    stream_.reset();
    relay_.get();
  }

  [[noreturn]] void fail_reading(int code) const {
    if (code == ENOMEM) throw std::bad_alloc();
    fail_system("read", name_, code);
  }

  /// htslib tells a failure of the system from damaged data only by `errno`.
  [[noreturn]] void fail(const char* problem) {
    if (errno == ENOMEM || errno == EIO) fail_reading(errno);
    stop();
    fail_malformed(name_, problem);
  }

  const Htslib& hts_ = loaded<Htslib>();
  std::string name_;
  std::future<void> relay_;  // In front of the stream, whose closing lets it end.
  std::unique_ptr<BGZF, int (*)(BGZF*)> stream_{nullptr, hts_.bgzf_close};
  std::unique_ptr<bam1_t, void (*)(bam1_t*)> record_{hts_.bam_init1(), hts_.bam_destroy1};
  base::TextBuffer text_;
};

}  // namespace

std::unique_ptr<base::Source> make_bam_decoder(Input& input, unsigned threads) {
  return std::make_unique<BamDecoder>(input, threads);
}

}  // namespace lexrow::io
