#pragma once

#include <initializer_list>
#include <string>

#include <dlfcn.h>

#include <lexrow/error.hpp>

/// Declares a member that points to a function of the enclosing `SharedLibrary`, under its name.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name.
#define LEXROW_IMPORT(function) \
  decltype(&::function) function = reinterpret_cast<decltype(&::function)>(find(#function))
// NOLINTEND(bugprone-macro-parentheses)

namespace lexrow::io {

/// The base of a struct of `LEXROW_IMPORT`s. The library stays loaded until the process ends.
class SharedLibrary {
 public:
  /// Distributions may differ in the file's name. The folders in which the build found libraries
  /// are tried before the system's.
  explicit SharedLibrary(std::initializer_list<const char*> files) : file_(*files.begin()) {
    for (const std::string folder : {LEXROW_LIBRARY_FOLDERS ""}) {
      for (const char* file : files) {
        if (handle_ == nullptr) handle_ = dlopen((folder + file).c_str(), RTLD_LAZY);
      }
    }
    if (handle_ == nullptr) fail();
  }

  [[nodiscard]] void* find(const char* function) const {
    void* const address = dlsym(handle_, function);
    if (address == nullptr) fail();
    return address;
  }

 private:
  [[noreturn]] void fail() const {
    const char* const reason = dlerror();
    throw Error(ErrorCode::unavailable,
                std::string("cannot load ") + file_ + ": " + (reason != nullptr ? reason : ""));
  }

  const char* file_;
  void* handle_ = nullptr;
};

/// Loads the library on the first call.
template <class Library>
const Library& loaded() {
  static const Library library;
  return library;
}

}  // namespace lexrow::io
