#!/usr/bin/env bash
# Builds and runs the pairs that prepare.py wrote, and compares what they print.
set -euo pipefail
cd "$1"
find . -name '*.cu' -print0 | xargs -0 -P "$(nproc)" -I{} nvcc -w -arch=native {} -o {}.out
passed=0 failed=0
for reference in *.reference.cu; do
  name=${reference%.reference.cu}
  expected=$("./$reference.out")
  if [ -n "$expected" ] && [ "$expected" = "$("./$name.fixed.cu.out")" ]; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "$name: the results differ"
  fi
done
echo "$passed passed, $failed failed"
[ $failed = 0 ]
