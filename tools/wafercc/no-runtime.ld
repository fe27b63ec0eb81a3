/* Linked in place of libwafer_rt.so where that cannot be. PROVIDE defines only what is used. */
PROVIDE(wafer_launch = 0);
PROVIDE(wafer_ran_on_host = 0);
PROVIDE(wafer_touch = 0);
PROVIDE(wafer_fetch_fields = 0);
ASSERT(!DEFINED(wafer_launch), "this program has a wafer kernel, whose runtime is a shared library for the machine that wafercc runs on; build it without -static, -m32 or another --target");
