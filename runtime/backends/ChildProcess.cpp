#include "runtime/backends/ChildProcess.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace llvm;

namespace wafer {

/// Returns 0, or an errno.
static int spawn(pid_t &pid, ArrayRef<std::string> command,
                 const std::string &directory, int input, int output) {
  std::vector<char *> arguments;
  for (const std::string &word : command)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  int failure = posix_spawn(&pid, arguments[0], &actions, nullptr,
                            arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

Expected<std::unique_ptr<ChildProcess>>
ChildProcess::start(ArrayRef<std::string> command,
                    const std::string &directory) {
  int input[2] = {-1, -1}, output[2] = {-1, -1};
  pid_t pid = 0;
  // A socket, since writing to a dead child's pipe would raise SIGPIPE in the
  // user's program.
  int failure = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) ||
                        ::pipe2(output, O_CLOEXEC)
                    ? errno
                    : spawn(pid, command, directory, input[0], output[1]);
  ::close(input[0]);
  ::close(output[1]);
  if (failure) {
    ::close(input[1]);
    ::close(output[0]);
    return createStringError("cannot start '" + command[0] +
                             "': " + sys::StrError(failure));
  }
  return std::unique_ptr<ChildProcess>(new ChildProcess(
      sys::path::filename(command[0]).str(), pid, input[1], output[0]));
}

ChildProcess::ChildProcess(std::string name, pid_t pid, int input, int output)
    : name(std::move(name)), pid(pid), parent(::getpid()), input(input),
      output(output) {}

ChildProcess::~ChildProcess() {
  if (parent == ::getpid())
    consumeError(finish());
  ::close(input);
  ::close(output);
}

void ChildProcess::send(StringRef text) {
  while (!text.empty()) {
    ssize_t sent = sys::RetryAfterSignal(-1, ::send, input, text.data(),
                                         text.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return;
    text = text.drop_front(sent);
  }
}

std::optional<std::string> ChildProcess::nextLine() {
  size_t end = unread.find('\n');
  while (end == std::string::npos) {
    char chunk[4096];
    ssize_t count = sys::RetryAfterSignal(
        -1, ::read, output, static_cast<void *>(chunk), sizeof chunk);
    if (count <= 0) {
      if (unread.empty())
        return std::nullopt;
      return std::exchange(unread, "");
    }
    unread.append(chunk, count);
    end = unread.find('\n', unread.size() - count);
  }
  std::string line = unread.substr(0, end);
  unread.erase(0, end + 1);
  return line;
}

void ChildProcess::record(StringRef line) {
  constexpr size_t mostKept = 16384;
  if (!line.empty())
    transcript += ("\n" + line).str();
  if (transcript.size() > 2 * mostKept)
    transcript.replace(0, transcript.size() - mostKept, "\n...");
}

std::optional<std::string> ChildProcess::receiveAfter(StringRef prefix) {
  while (std::optional<std::string> line = nextLine()) {
    if (StringRef(*line).starts_with(prefix))
      return line->substr(prefix.size());
    record(*line);
  }
  return std::nullopt;
}

Error ChildProcess::finish() {
  if (!pid)
    return Error::success();
  ::shutdown(input, SHUT_WR);
  while (std::optional<std::string> line = nextLine())
    record(*line);
  // Stays zero in a program that ignores SIGCHLD; a failure then shows as
  // missing output.
  int status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, std::exchange(pid, 0), &status, 0);
  if (WIFSIGNALED(status))
    return failure("was killed by signal " + Twine(WTERMSIG(status)) + " (" +
                   ::strsignal(WTERMSIG(status)) + ")");
  if (WEXITSTATUS(status))
    return failure("exited with status " + Twine(WEXITSTATUS(status)));
  return Error::success();
}

Error ChildProcess::failure(const Twine &what) const {
  return createStringError(name + " " + what +
                           (transcript.empty() ? ", and printed nothing"
                                               : ". Its output:" + transcript));
}

} // namespace wafer
