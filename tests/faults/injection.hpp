// Decides which of the library's requests to the system fail. failing_*.cpp ask it.
#pragma once

#include "base/basics.hpp"

namespace lexrow::test {

enum class Fault {
  none,
  host_allocation,    ///< `operator new`, an anonymous `mmap` or the start of a thread.
  device_allocation,  ///< Device or pinned memory, a stream or an event.
  file_access,        ///< Opening, mapping, reading, writing, growing or syncing a file.
  interruption,       ///< A signal ends a read or a write before its first byte.
  short_transfer,     ///< A read or a write moves only half of its bytes.
};

enum class Duration { once, lasting };

/// While it lives, request number `first` of that kind fails, counted from 0 over all threads.
class Injection {
 public:
  Injection(Fault fault, u64 first, Duration duration);
  Injection(const Injection&) = delete;
  Injection& operator=(const Injection&) = delete;
  ~Injection();

  /// Whether there were enough requests for one to fail, under the latest injection.
  static bool struck();
};

/// While it lives, requests neither fail nor count, so a test may prepare and check within a call.
class Exemption {
 public:
  Exemption();
  Exemption(const Exemption&) = delete;
  Exemption& operator=(const Exemption&) = delete;
  ~Exemption();

 private:
  Fault suspended_;
};

/// Counts a request, and says whether it is to fail.
bool strikes(Fault fault);

}  // namespace lexrow::test
