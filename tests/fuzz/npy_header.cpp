// The .npy header: sizes never wrap, and what was read is written so that it reads the same.

#include "io/rows/npy_header.hpp"

#include <lexrow/error.hpp>

#include "harness.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::fuzz {

void check(std::string_view input) {
  using namespace io::rows;
  NpyHeader header;
  try {
    header = parse_npy_header(input, "file");
  } catch (const Error& error) {
    require(error.code() == ErrorCode::malformed_input);
    const std::string_view message = error.what();
    require(message.starts_with("file: ") && message.find('\n') == std::string_view::npos);
    return;
  }
  std::int64_t bytes = jobs::size_of(header.type);
  for (const u64 size : header.shape) require(!__builtin_mul_overflow(bytes, size, &bytes));
  require(header.data_bytes() == u64(bytes));

  const std::string written = format_npy_header(header.dtype, header.shape);
  require(written.size() % 64 == 0 && written.back() == '\n');
  require(u8(written[8]) + 256U * u8(written[9]) == written.size() - 10);
  const NpyHeader again = parse_npy_header(written.substr(10), "file");
  require(again.dtype == header.dtype && again.type == header.type && again.shape == header.shape);
  require(!again.fortran_order);
  require(again.swapped == header.swapped || jobs::size_of(header.type) == 1);
}

}  // namespace lexrow::fuzz
