import os

import lit.formats

config.name = "wafer"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".csl", ".mlir", ".test"]
config.excludes = ["Inputs", "unit"]
config.test_source_root = os.path.join(config.wafer_source, "test")
config.test_exec_root = os.path.join(config.wafer_build, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.wafer_build, "bin"), config.llvm_tools, os.environ["PATH"]]
)
config.environment["WAFER_CACHE"] = os.path.join(config.test_exec_root, "cache")
config.substitutions += [
    ("%{source}", config.wafer_source),
    ("%{build}", config.wafer_build),
    # Debian's, since another on PATH may lack numpy.
    ("%{python}", "/usr/bin/python3"),
]

# Debian's LLVM is not instrumented, so it would trip on what our copies of its headers poison.
if "preload" in lit_config.params:
    config.available_features.add("sanitizer")
    config.environment["LD_PRELOAD"] = lit_config.params["preload"]
    config.environment["ASAN_OPTIONS"] = "detect_leaks=0:allow_user_poisoning=0:exitcode=99"
