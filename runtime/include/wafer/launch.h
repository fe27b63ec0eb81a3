/* What host code calls in libwafer_rt.so. The compiler writes these calls. */

#ifndef WAFER_LAUNCH_H
#define WAFER_LAUNCH_H

/* Rises whenever the arguments of a function below change their meaning. A
   runtime serves every version up to its own. */
#define WAFER_ABI_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/* Runs an annotated statement on the wafer. `image` describes it, and the
   arguments after it are the roots that the image lists: addresses of
   variables, and sizes of variable-length arrays.

   Returns non-zero if memory now is as the statement would have left it.
   Otherwise nothing has changed, and the caller runs the statement and then
   calls wafer_ran_on_host. An error ends the program with a message. */
int wafer_launch(int abiVersion, const char *image, ...);

/* Under WAFER_VERIFY, compares the statement's results with the wafer's. */
void wafer_ran_on_host(const char *image);

/* In a loop with statements for the host, a launch may leave the arrays that it
   wrote on the wafer. This comes before each such statement, and fetches the
   cells that it may touch. The arguments are as for wafer_launch. */
void wafer_touch(int abiVersion, const char *image, ...);

/* Fetches all that this thread's launches have left on the wafer. It takes a
   pointer, which it ignores, so that it can be a variable's cleanup. */
void wafer_fetch_fields(void *unused);

#ifdef __cplusplus
}
#endif

/* Declares that the fields come back when the enclosing block is left. */
#define WAFER_FETCH_FIELDS_AT_END                                              \
  char wafer_kept __attribute__((cleanup(wafer_fetch_fields), unused)) = 0

#endif
