/* What host code calls in libwafer_rt.so. The compiler writes these calls. */

#ifndef WAFER_LAUNCH_H
#define WAFER_LAUNCH_H

/* Changes whenever the arguments of a function below change their meaning. */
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

#ifdef __cplusplus
}
#endif

#endif
