#include "io/signals.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include <unistd.h>

#include <lexrow/io/files.hpp>

namespace lexrow::io {
namespace {

constexpr std::array fatal_signals = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                      SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

// Drafts have names only briefly, as a rule. Those past this many are not removed on a signal.
std::array<std::atomic<const char*>, 16> doomed_paths;
std::atomic<int> deferrals = 0;
std::atomic<int> pending_signal = 0;

void on_fatal_signal(int number) {
  pending_signal = number;
  if (deferrals > 0) return;
  for (const std::atomic<const char*>& doomed : doomed_paths) {
    if (const char* path = doomed) unlink(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void clean_up_on_signals() {
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction handler{};
  handler.sa_handler = on_fatal_signal;
  handler.sa_flags = SA_RESTART;
  for (const int number : fatal_signals) {
    // What the parent ignores stays ignored, as nohup needs.
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN || number == SIGPIPE) sigaction(number, &handler, nullptr);
  }
}

DeferSignals::DeferSignals() { ++deferrals; }

DeferSignals::~DeferSignals() {
  if (--deferrals == 0 && pending_signal != 0) on_fatal_signal(pending_signal);
}

DoomedPath::DoomedPath(std::string path) : path_(std::move(path)) {
  for (std::atomic<const char*>& doomed : doomed_paths) {
    if (const char* vacant = nullptr; doomed.compare_exchange_strong(vacant, c_str())) return;
  }
}

DoomedPath::~DoomedPath() {
  if (!spared_) unlink(c_str());
  spare();
}

void DoomedPath::spare() {
  spared_ = true;
  for (std::atomic<const char*>& doomed : doomed_paths) {
    if (doomed == c_str()) doomed = nullptr;
  }
}

}  // namespace lexrow::io
