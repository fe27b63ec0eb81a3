// Runs each of the generated programs that it is linked with in a process of
// its own, and prints the name and the wait status of each.
//
//   runner PREFIX LIBRARY NAME [VARIABLE=VALUE...] NAME ...
//
// A program writes to PREFIX.NAME.out and PREFIX.NAME.err. LIBRARY is loaded
// first, so that the processes need not each do that.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MostSeconds = 60, LongestPath = 4096 };

static void redirect(FILE *stream, const char *prefix, const char *name,
                     const char *suffix) {
  char path[LongestPath];
  snprintf(path, sizeof path, "%s.%s.%s", prefix, name, suffix);
  if (!freopen(path, "w", stream))
    exit(EXIT_FAILURE);
}

static void runProgram(const char *prefix, char **words) {
  struct rlimit limit = {MostSeconds, MostSeconds};
  setrlimit(RLIMIT_CPU, &limit);
  redirect(stdout, prefix, words[0], "out");
  redirect(stderr, prefix, words[0], "err");
  for (char **word = words + 1; *word && strchr(*word, '='); ++word)
    putenv(*word);
  ((void (*)(void))dlsym(dlopen(NULL, RTLD_LAZY), words[0]))();
  exit(EXIT_SUCCESS);
}

int main(int argc, char **argv) {
  if (argc < 3 || (*argv[2] && !dlopen(argv[2], RTLD_NOW)))
    return EXIT_FAILURE;
  for (char **word = argv + 3; *word; ++word) {
    if (strchr(*word, '='))
      continue;
    fflush(stdout);
    if (fork() == 0)
      runProgram(argv[1], word);
    int status = -1;
    wait(&status);
    printf("%s %d\n", *word, status);
  }
  return EXIT_SUCCESS;
}
