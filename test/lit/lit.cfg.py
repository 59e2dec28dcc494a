# ruff: noqa: F821 (lit provides `config`)
import os
import shutil
import sys
from pathlib import Path

import lit.formats

build = Path(config.build_dir)
tools = Path(config.llvm_tools_dir)

config.name = "cuda-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".cuh", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "test/lit")

# FileCheck, not, count and split-file come with LLVM.
config.environment["PATH"] = os.pathsep.join([str(tools), os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
for name in ("CUDA_PATH", "CUDA_HOME", "HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    # Succeeds if a file is analysed without an error, whatever the checks say.
    ("%parses", "%cuda-tidy --quiet"),
    ("%cuda-tidy", str(build / "bin/cuda-tidy")),
    ("%clang-tidy", str(tools / "clang-tidy")),
    ("%plugin", str(build / "lib/CudaTidy.so")),
    ("%python", sys.executable),
    ("%cuda-include", config.cuda_include),
    ("%llvm", str(tools.parent)),
    ("%build", str(build)),
    ("%root", config.source_dir),
]

if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if config.sanitized:
    config.available_features.add("sanitized")
