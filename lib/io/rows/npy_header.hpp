// The header of NumPy's .npy format, versions 1 to 3, as numpy.lib.format describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <lexrow/array.hpp>

#include "base/basics.hpp"
#include "io/input.hpp"

namespace lexrow::io::rows {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string dtype;  ///< As NumPy writes it, such as "<f4".
  Type type = Type::float32;
  bool swapped = false;  ///< The byte order is not this machine's.
  bool fortran_order = false;
  std::vector<u64> shape;  ///< Never empty, and its bytes fit 63 bits.

  [[nodiscard]] u64 columns() const { return shape.back(); }
  [[nodiscard]] u64 rows() const;
  [[nodiscard]] u64 data_bytes() const;
};

/// The input starts with the magic string. Throws unless the array's rows can be sorted.
NpyHeader read_npy_header(Input& input);

/// The same for the text of the header alone. Errors start with `name`.
NpyHeader parse_npy_header(std::string_view dictionary, const std::string& name);

/// Everything in front of the data of an array in C order.
std::string format_npy_header(std::string_view dtype, const std::vector<u64>& shape);

[[noreturn]] void fail_truncated_data(const Input& input, const NpyHeader& header, u64 bytes_found);

}  // namespace lexrow::io::rows
