#include "faults/injection.hpp"

#include <atomic>

namespace lexrow::test {
namespace {

std::atomic<Fault> injected = Fault::none;
std::atomic<u64> requests = 0;
u64 first_failure = 0;
u64 last_failure = 0;

}  // namespace

Injection::Injection(Fault fault, u64 first, Duration duration) {
  requests = 0;
  first_failure = first;
  last_failure = duration == Duration::once ? first : ~u64{0};
  injected = fault;
}

Injection::~Injection() { injected = Fault::none; }

bool Injection::struck() { return requests > first_failure; }

Exemption::Exemption() : suspended_(injected.exchange(Fault::none)) {}

Exemption::~Exemption() { injected = suspended_; }

bool strikes(Fault fault) {
  if (fault != injected) return false;
  const u64 request = requests++;
  return request >= first_failure && request <= last_failure;
}

}  // namespace lexrow::test
