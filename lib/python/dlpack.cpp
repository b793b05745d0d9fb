// Reads the description of an array out of a DLPack capsule. The capsule is not consumed, so it
// keeps the memory alive for as long as it lives.
#include <cstdint>
#include <vector>

#include <nanobind/stl/vector.h>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using Tensor = nb::dlpack::dltensor;

/// What a capsule holds from DLPack 1 on. Before that, the tensor came first.
struct VersionedTensor {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  void* manager;
  void* deleter;
  std::uint64_t flags;
  Tensor tensor;
};

const Tensor& tensor_in(const nb::capsule& capsule) {
  constexpr const char* versioned_name = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), versioned_name) == 0) {
    return *static_cast<const Tensor*>(capsule.data("dltensor"));
  }
  const auto& versioned = *static_cast<const VersionedTensor*>(capsule.data(versioned_name));
  if (versioned.major_version != 1) throw nb::buffer_error("lexrow reads DLPack up to version 1");
  return versioned.tensor;
}

/// The address, the type's code, the size of an item, the shape, and the strides in bytes.
nb::tuple read_dlpack(const nb::capsule& capsule) {
  const Tensor& tensor = tensor_in(capsule);
  if (tensor.dtype.lanes != 1 || tensor.dtype.bits % 8 != 0) {
    throw nb::type_error("expected numbers of whole bytes, not packed ones");
  }
  const std::vector<std::int64_t> shape(tensor.shape, tensor.shape + tensor.ndim);
  std::vector<std::int64_t> strides(shape.size());
  // Unsigned, because some versions of CuPy export a negative stride as a huge one, which wraps
  // back when it is scaled to bytes.
  const std::uint64_t item_size = tensor.dtype.bits / 8;
  std::uint64_t dense = 1;
  for (std::uint64_t axis = shape.size(); axis-- > 0; dense *= shape[axis]) {
    strides[axis] = item_size * (tensor.strides ? tensor.strides[axis] : dense);
  }
  return nb::make_tuple(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset,
                        tensor.dtype.code, item_size, shape, strides);
}

}  // namespace

void bind_dlpack(nb::module_& module) { module.def("read_dlpack", read_dlpack); }

}  // namespace lexrow::python
