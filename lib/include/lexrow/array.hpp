#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace lexrow {

/// Where a view's data lives. Every array passed with a view lives in the same memory.
enum class Memory { host, device };

enum class Type {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

namespace detail {

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);

/// Neither `bool` nor characters, whose sign differs between processors.
template <class T>
concept Number =
    OneOf<std::remove_const_t<T>, signed char, short, int, long, long long, unsigned char,
          unsigned short, unsigned, unsigned long, unsigned long long, float, double>;

}  // namespace detail

/// A pointer to numbers that carries their type. It owns nothing and needs no alignment.
///
/// It converts from a pointer, whose length lexrow has to trust, and from a vector, array or span,
/// whose length it checks. An array of const numbers is refused as an output.
class Array {
 public:
  static constexpr std::size_t unknown_size = ~std::size_t{0};

  Array() = default;

  template <detail::Number T>
  Array(T* data, std::size_t size = unknown_size) : Array(data, type_of<T>(), size) {}

  /// A temporary container does not convert, since the array would outlive it.
  template <class Container>
    requires detail::Number<std::remove_pointer_t<decltype(std::declval<Container&>().data())>>
  Array(Container& container) : Array(container.data(), container.size()) {}

  template <detail::Number T, std::size_t Extent>
  Array(std::span<T, Extent> span) : Array(span.data(), span.size()) {}

  /// For types that are known only at run time, or that C++ lacks.
  Array(const void* data, Type type, std::size_t size = unknown_size)
      : data_(data), size_(size), type_(type) {}
  Array(void* data, Type type, std::size_t size = unknown_size)
      : data_(data), size_(size), type_(type), writable_(true) {}

  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Type type() const noexcept { return type_; }
  [[nodiscard]] bool writable() const noexcept { return writable_; }

 private:
  template <class T>
  static constexpr Type type_of() {
    if (std::floating_point<T>) return sizeof(T) == 4 ? Type::float32 : Type::float64;
    constexpr bool is_signed = std::is_signed_v<T>;
    if (sizeof(T) == 1) return is_signed ? Type::int8 : Type::uint8;
    if (sizeof(T) == 2) return is_signed ? Type::int16 : Type::uint16;
    if (sizeof(T) == 4) return is_signed ? Type::int32 : Type::uint32;
    return is_signed ? Type::int64 : Type::uint64;
  }

  const void* data_ = nullptr;
  std::size_t size_ = 0;
  Type type_ = Type::uint64;
  bool writable_ = false;
};

}  // namespace lexrow
