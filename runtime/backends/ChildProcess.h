// A program that we start by argument vector, and talk to in lines.

#ifndef WAFER_RUNTIME_BACKENDS_CHILDPROCESS_H
#define WAFER_RUNTIME_BACKENDS_CHILDPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <optional>
#include <sys/types.h>

namespace wafer {

class ChildProcess {
public:
  /// `command[0]` is an absolute path.
  static llvm::Expected<std::unique_ptr<ChildProcess>>
  start(llvm::ArrayRef<std::string> command, const std::string &directory);
  ~ChildProcess();

  /// To its standard input. A child that has died shows in `receiveAfter`.
  void send(llvm::StringRef text);

  /// The rest of the next line of output that starts with `prefix`, or nothing
  /// if the output ends first. Other lines go to the transcript.
  std::optional<std::string> receiveAfter(llvm::StringRef prefix);

  /// Closes its input and waits. A failure comes with the transcript.
  llvm::Error finish();

  /// An error that names the child, and shows the end of its output.
  llvm::Error failure(const llvm::Twine &what) const;

private:
  ChildProcess(std::string name, pid_t pid, int input, int output);
  std::optional<std::string> nextLine();
  void record(llvm::StringRef line);

  std::string name;
  pid_t pid;
  /// A forked copy of this process must leave the child alone.
  pid_t parent;
  int input, output;
  std::string unread, transcript;
};

} // namespace wafer

#endif
