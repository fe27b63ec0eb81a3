// wafercc and wafercc++: Clang, with the plugin loaded and the runtime linked.

#include "tools/wafercc/Command.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

static constexpr StringLiteral usage =
    "usage: " WAFER_DRIVER R"( [FLAG...] FILE...

Clang, with each loop under '#pragma wafer stencil' compiled for a Cerebras
wafer. It takes all the flags of ')" WAFER_CLANG R"( --help', and:

  --wafer-arch=wse2|wse3     the wafer; default wse3
  --wafer-sdk=2.10|1.4       the SDK whose CSL to write; default 2.10
  --wafer-emit=DIR           write the CSL and the host source to DIR
  --wafer-precision=f32      compute arrays of double in float
  --wafer-sizes=VAR=N,...    write CSL for these sizes while compiling
  --wafer-fabric=WxH         use at most W x H PEs
  --wafer-block=XxY          give each PE X x Y cells
  --wafer-exchange=WAY       auto, buffered, ghost or arrival
  --wafer-disable=NAME,...   switch optimisations off
  --wafer-scop               also take '#pragma scop' regions
  --wafer-report=FILE.html   write a page that shows each kernel on the wafer
  -Rpass=wafer               explain each kernel's plan

The program runs on the built-in simulator, or with WAFER_BACKEND=sdk through the
Cerebras SDK. WAFER_VERIFY=1 checks it against the original loop. The manual's
reference.md has the clauses and the other variables.
)";

static int fail(const Twine &message) {
  errs() << WAFER_DRIVER ": error: " << message << '\n';
  return 1;
}

static bool isRunByCcache() {
  SmallString<128> parent;
  return !sys::fs::real_path("/proc/" + Twine(getppid()) + "/exe", parent) &&
         sys::path::filename(parent).starts_with("ccache");
}

/// Returns only if it fails.
static void becomeClang(ArrayRef<std::string> arguments) {
  std::vector<const char *> pointers = {WAFER_CLANG};
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  pointers.push_back(nullptr);
  execv(pointers[0], const_cast<char **>(pointers.data()));
}

/// The file is in memory, since nobody is left to delete one on disk.
static void becomeClangByResponseFile(ArrayRef<std::string> arguments) {
  int file = memfd_create("arguments", 0);
  if (file < 0)
    return;
  raw_fd_ostream out(file, /*shouldClose=*/false);
  for (const std::string &argument : arguments) {
    sys::printArg(out, argument, /*Quote=*/true);
    out << '\n';
  }
  out.flush();
  becomeClang("@/proc/self/fd/" + std::to_string(file));
}

int main(int argc, char **argv) {
  std::string self = sys::fs::getMainExecutable(argv[0], nullptr);
  Expected<wafer::ClangCommand> command = wafer::makeClangCommand(
      {argv + 1, argv + argc},
      sys::path::parent_path(sys::path::parent_path(self)).str());
  if (!command)
    return fail(toString(command.takeError()));
  if (command->asksForHelp) {
    outs() << usage;
    return 0;
  }
  // Clang would take the value for a file, before the plugin could object.
  for (const std::string &flag : command->bareFlags)
    if (size_t at = usage.find(flag + "="); at != StringRef::npos)
      return fail(flag + " takes its value after '=', as in " +
                  usage.substr(at).split(' ').first);
  // If preprocessing fails, ccache compiles without the cache, whose hits would
  // not write the plugin's files.
  if (command->skipsPluginOutput && isRunByCcache())
    return fail("-E writes no files for --wafer-emit or --wafer-report");
  if (command->asksForVersion) {
    // Build systems take the first version that they see for the compiler's.
    SmallVector<StringRef> arguments = {WAFER_CLANG};
    append_range(arguments, command->arguments);
    int status = sys::ExecuteAndWait(WAFER_CLANG, arguments);
    outs() << WAFER_DRIVER " " WAFER_VERSION "\n";
    return status < 0 ? fail("cannot run " WAFER_CLANG) : status;
  }

  becomeClang(command->arguments);
  if (errno == E2BIG)
    becomeClangByResponseFile(command->arguments);
  return fail(Twine("cannot run " WAFER_CLANG ": ") + std::strerror(errno));
}
