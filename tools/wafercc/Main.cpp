// wafercc and wafercc++: Clang, with the plugin loaded and the runtime linked.

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <unistd.h>
#include <vector>

using Words = std::vector<std::string>;

/// A library on the command line would make Clang link where it otherwise only
/// prints something, or precompiles a header.
static bool mayLink(const Words &arguments) {
  bool hasInput = false, isHeaderLanguage = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string &word = arguments[i];
    if (word.starts_with("-x"))
      isHeaderLanguage =
          (word == "-x" && i + 1 < arguments.size() ? arguments[++i] : word)
              .ends_with("-header");
    else if (word == "-o" || word == "-MF" || word == "-MT" || word == "-I")
      ++i;
    else if (word == "-" || !word.starts_with('-'))
      hasInput |=
          !isHeaderLanguage && !word.ends_with(".h") && !word.ends_with(".hpp");
  }
  return hasInput;
}

int main(int argc, char **argv) {
  std::error_code error;
  std::filesystem::path prefix =
      std::filesystem::canonical("/proc/self/exe", error)
          .parent_path()
          .parent_path();
  std::string libraries = prefix / "lib";
  Words given(argv + 1, argv + argc);

  Words command = {WAFER_CLANG, "--start-no-unused-arguments",
                   "-fplugin=" + libraries + "/libwafer.so", "-idirafter",
                   prefix / "include"};
  Words others;
  for (const std::string &word : given) {
    if (word.starts_with("--wafer-"))
      command.push_back("-fplugin-arg-" + word.substr(2));
    else
      others.push_back(word);
  }
  command.push_back("--end-no-unused-arguments");
  command.insert(command.end(), others.begin(), others.end());
  if (mayLink(others))
    command.insert(command.end(),
                   {"--start-no-unused-arguments", "-L" + libraries, "-Xlinker",
                    "-rpath", "-Xlinker", libraries,
                    "-Wl,--push-state,--as-needed", "-lwafer_rt",
                    "-Wl,--pop-state", "--end-no-unused-arguments"});

  std::vector<char *> pointers;
  for (std::string &word : command)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execv(pointers[0], pointers.data());
  std::fprintf(stderr, "%s: error: cannot run %s: %s\n", argv[0], pointers[0],
               std::strerror(errno));
  return 1;
}
