# ruff: noqa: F821 (lit provides `config`)
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lit.formats

build = Path(config.build_dir)
tools = Path(config.llvm_tools_dir)

config.name = "cuda-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".cuh", ".cpp", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "test/lit")

# FileCheck, not, count and split-file come with LLVM.
config.environment["PATH"] = os.pathsep.join([str(tools), os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
for name in ("CUDA_PATH", "CUDA_HOME", "HOME", "ASAN_OPTIONS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

clang_tidy = str(tools / "clang-tidy")
if config.sanitized:
    # The plugin is instrumented, and the program that loads it is not.
    query = [tools / "clang", f"-print-file-name=libclang_rt.asan-{platform.machine()}.so"]
    runtime = subprocess.check_output(query, text=True).strip()
    options = "detect_leaks=0:allow_user_poisoning=0"
    clang_tidy = f"env LD_PRELOAD={runtime} ASAN_OPTIONS={options} {clang_tidy}"

config.substitutions += [
    # Succeeds if a file is analysed without an error, whatever the checks say.
    ("%parses", "%cuda-tidy --quiet"),
    # Runs the check that follows on this file; see checks/Inputs/run_check.py.
    (
        "%check",
        "%python %S/Inputs/run_check.py %cuda-tidy '%clang-tidy' %plugin %cuda-include/.. %s %t",
    ),
    ("%cuda-tidy", str(build / "bin/cuda-tidy")),
    ("%clang-tidy", clang_tidy),
    ("%plugin", str(build / "lib/CudaTidy.so")),
    ("%python", sys.executable),
    ("%cuda-include", config.cuda_include),
    ("%llvm", str(tools.parent)),
    ("%build", str(build)),
    ("%root", config.source_dir),
]

# Root is bound by a file's permissions only without these capabilities.
drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
with tempfile.NamedTemporaryFile() as closed:
    os.chmod(closed.name, 0)
    probe = [*drop, "test", "!", "-r", closed.name]
    bound = shutil.which(probe[0]) and subprocess.call(probe, stderr=subprocess.DEVNULL) == 0
if bound:
    config.available_features.add("permissions")
    config.substitutions.append(("%unprivileged", " ".join(drop)))
if packages := os.environ.get("CUDA_TIDY_PYTORCH"):
    config.available_features.add("pytorch")
    config.substitutions.insert(0, ("%pytorch", packages))
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if config.sanitized:
    config.available_features.add("sanitized")
