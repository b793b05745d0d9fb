#include "io/codecs/rapidgzip.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <random>
#include <sstream>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lexrow/io/files.hpp>

#include "base/failure.hpp"
#include "io/codecs/crc32.hpp"

namespace lexrow::io {
namespace {

/// Where the stream is cut short, the last member's 39 bytes inflate to less nonsense than this.
constexpr u64 held_back = 64 << 10;
constexpr u64 feeding_step = 1 << 20;
/// The KiB of the file that a thread takes at once. The default of 4,096 leaves the cache.
constexpr const char* chunk_size = "1024";

/// A gzip member with one stored block (RFC 1951, section 3.2.4) of under 256 bytes.
std::string stored_member(std::string_view text) {
  const auto size = static_cast<char>(text.size());
  std::string member("\x1f\x8b\x08\0\0\0\0\0\0\xff\x01", 11);
  member += {size, 0, static_cast<char>(~size), '\xff'};
  member += text;
  u32 checksum = 0;
  for (const u8 byte : text) checksum = extend_crc32(checksum, byte);
  for (int byte = 0; byte < 4; ++byte) member += static_cast<char>(checksum >> 8 * byte);
  return member += {size, 0, 0, 0};
}

/// Both ends are closed if there can be none.
struct Channel {
  base::File from;
  base::File to;
};

Channel make_pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return {};
  Channel pipe;
  pipe.from = {ends[0], "a pipe"};
  pipe.to = {ends[1], "a pipe"};
  pipe.to.widen_pipe();
  return pipe;
}

/// The two ends of a pipe copy in turns, under one lock. Those of a socket copy at the same time.
Channel make_socket() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return {};
  Channel socket;
  socket.from = {ends[0], "a socket"};
  socket.to = {ends[1], "a socket"};
  const int room = 4 << 20;
  setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &room, sizeof room);  // Only a hint.
  return socket;
}

/// Returns 0 if it fails. What the program would say is no use to the caller's user.
pid_t spawn(std::vector<std::string> words, const base::File& input, const base::File& output) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  if (!input || !output || posix_spawn_file_actions_init(&actions) != 0) return 0;
  pid_t process = 0;
  const bool started =
      posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO) == 0 &&
      posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO) == 0 &&
      posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
      posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  return started ? process : 0;
}

}  // namespace

std::string find_rapidgzip() {
  return allocating([]() -> std::string {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(std::string(path != nullptr ? path : "") +
                               ":" LEXROW_PROGRAM_FOLDER);
    folders.exceptions(std::ios::badbit);  // Or a failed allocation would pass for the end.
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (folder.empty()) continue;
      folder += "/rapidgzip";
      // A relative folder would run whatever lies beside the user's data.
      if (folder.starts_with('/') && access(folder.c_str(), X_OK) == 0) return folder;
    }
    return {};
  });
}

Rapidgzip::Rapidgzip(const std::string& program, unsigned threads, const base::File& file,
                     u64 start, std::atomic<u64>& fed) {
  std::random_device random;
  for (char& byte : mark_) byte = static_cast<char>(random());
  Channel input = make_pipe();
  Channel output = make_socket();
  process_ = spawn(
      {program, "-d", "-c", "--verify", "--chunk-size", chunk_size, "-P", std::to_string(threads)},
      input.from, output.to);
  if (process_ == 0) return;
  output_ = std::move(output.from);
  try {
    feeder_ = std::jthread([this, pipe = std::move(input.to), &file, start, &fed]() mutable {
      feed(std::exchange(pipe, {}), file, start, fed);
    });
  } catch (const std::exception&) {
    stop();
  }
}

void Rapidgzip::feed(const base::File& pipe, const base::File& file, u64 position,
                     std::atomic<u64>& fed) try {
  // The program may end first, which must not end this process.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

  auto offset = static_cast<loff_t>(position);
  while (const ssize_t size =
             splice(file.descriptor(), &offset, pipe.descriptor(), nullptr, feeding_step, 0)) {
    if (size < 0 && errno != EINTR) return;
    fed += std::max<ssize_t>(size, 0);
  }
  pipe.write(stored_member({mark_.data(), mark_.size()}));
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the output then lacks the mark.
}

std::optional<u64> Rapidgzip::read(std::span<char> buffer) {
  if (!ended_ && process_ == 0) return std::nullopt;
  u64 done = ahead_.copy(buffer.data(), buffer.size());
  ahead_.erase(0, done);
  if (ended_) return done;

  done += output_.read(buffer.subspan(done));
  const u64 held = ahead_.size();
  ahead_.resize(held_back);
  ahead_.resize(held + output_.read(std::span(ahead_).subspan(held)));
  if (ahead_.size() == held_back) return done;

  // The mark may lie across the end of the buffer.
  const u64 moved = std::min(done, mark_.size() - std::min(ahead_.size(), mark_.size()));
  done -= moved;
  ahead_.insert(0, buffer.data() + done, moved);
  if (!has_ended_well()) return std::nullopt;
  ahead_.resize(ahead_.size() - mark_.size());
  ended_ = true;
  return done;
}

bool Rapidgzip::has_ended_well() {
  return wait() == 0 && ahead_.ends_with(std::string_view(mark_.data(), mark_.size()));
}

/// Returns the program's status, or -1.
int Rapidgzip::wait() noexcept {
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  return status;
}

void Rapidgzip::stop() noexcept {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait();
  output_ = {};  // A program that a script has started then ends too, and releases the feeder.
}

}  // namespace lexrow::io
