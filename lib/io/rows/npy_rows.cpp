#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include <lexrow/rows.hpp>

#include "base/failure.hpp"
#include "base/host_memory.hpp"
#include "base/machine.hpp"
#include "io/rows/fortran_array.hpp"
#include "io/rows/npy_header.hpp"
#include "io/rows/request.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::io::rows {
namespace {

/// Larger blocks only add page faults and cache misses.
constexpr u64 block_bytes_per_thread = 4 << 20;
constexpr u64 least_block_bytes = 1 << 16;

constexpr std::string_view order_dtype = std::endian::native == std::endian::little ? "<i8" : ">i8";

void swap_byte_order(std::span<char> values, Type type) {
  jobs::with_key_type(type, [&]<class Key>(Key) {
    for (u64 at = 0; at < values.size(); at += sizeof(Key)) {
      std::reverse(&values[at], &values[at] + sizeof(Key));
    }
  });
}

/// The size of a pipe cannot show that a header is wrong, so this is its only check.
void require_room_for_a_row(const NpyHeader& header, const std::string& name) {
  const u64 row_bytes = header.columns() * jobs::size_of(header.type);
  if (header.rows() == 0 || row_bytes <= base::usable_memory()) return;
  throw Error(ErrorCode::out_of_memory, name + ": a row of " + format_size(row_bytes) +
                                            " does not fit the usable memory of " +
                                            format_size(base::usable_memory()));
}

/// Takes blocks of rows from the input to the output.
class BlockSorter {
 public:
  BlockSorter(const Request& request, const NpyHeader& header)
      : request_(request),
        header_(header),
        kept_(std::min(request.options.top, header.columns())),
        row_bytes_(header.columns() * jobs::size_of(header.type)),
        result_bytes_(kept_ * jobs::size_of(request.options.order ? Type::int64 : header.type)) {}

  void sort_all() {
    // A quarter of the memory is left for the sort, and half for an array in Fortran order.
    const u64 memory = request_.environment.memory;
    const u64 block_bytes = std::clamp(memory / 4, least_block_bytes,
                                       block_bytes_per_thread * request_.environment.pool.size());
    const bool in_place = !request_.options.order && kept_ == header_.columns();
    const u64 extra_bytes = in_place ? 0 : result_bytes_;
    const u64 rows = header_.rows();
    const u64 block_rows = std::clamp<u64>(block_bytes / (row_bytes_ + extra_bytes), 1, rows);
    const auto values = scratch_.take<char>(block_rows * row_bytes_);
    const auto extra = scratch_.take<char>(block_rows * extra_bytes);
    char* const results = in_place ? values.data() : extra.data();

    request_.phase("read");
    if (header_.fortran_order && rows > 1)
      fortran_.emplace(request_, header_, memory / 2, scratch_);
    for (u64 first = 0; first < rows; first += block_rows) {
      const u64 count = std::min(block_rows, rows - first);
      read(first, count, values.data());
      sort(count, values.data(), results);
      write({results, count * result_bytes_});
    }
  }

 private:
  void read(u64 first, u64 count, char* to) {
    request_.phase("read");
    const std::span block(to, count * row_bytes_);
    if (fortran_) {
      fortran_->read(count, to);
    } else if (const u64 found = request_.input.read(block, request_.environment.pool);
               found < block.size()) {
      fail_truncated_data(request_.input, header_, first * row_bytes_ + found);
    }
    if (header_.swapped) swap_byte_order(block, header_.type);
  }

  void sort(u64 count, char* values, char* results) {
    request_.phase("sort");
    const Matrix matrix{{values, header_.type}, count, header_.columns()};
    const RowOptions options{.descending = request_.options.descending, .top = kept_};
    if (request_.options.order) {
      argsort_rows(request_.context, matrix, {results, Type::int64}, options);
    } else {
      sort_rows(request_.context, matrix, {{results, header_.type}, count, kept_}, options);
    }
  }

  void write(std::span<char> results) {
    request_.phase("write");
    if (header_.swapped && !request_.options.order) swap_byte_order(results, header_.type);
    request_.output.write({results.data(), results.size()});
  }

  const Request& request_;
  const NpyHeader& header_;
  u64 kept_;
  u64 row_bytes_;
  u64 result_bytes_;  // Of one row.
  base::Scratch scratch_{base::make_host_allocator(), 0};
  std::optional<FortranArray> fortran_;
};

}  // namespace

void sort_npy_rows(const Request& request) {
  Input& input = request.input;
  const NpyHeader header = read_npy_header(input);
  if (const auto found = input.remaining(); found && *found < header.data_bytes()) {
    fail_truncated_data(input, header, *found);
  }
  require_room_for_a_row(header, input.name());

  std::vector<u64> shape = header.shape;
  shape.back() = std::min(shape.back(), request.options.top);
  request.output.write(
      format_npy_header(request.options.order ? order_dtype : header.dtype, shape));
  if (header.data_bytes() > 0) BlockSorter(request, header).sort_all();

  if (char byte = 0; input.read({&byte, 1}) > 0) {
    fail_malformed(input.name(), "more bytes follow the array; a file may hold only one");
  }
}

}  // namespace lexrow::io::rows
