# cuda-tidy uses all cores itself, and two runs must not fix one header at once:
# hence require_serial.
- id: cuda-tidy
  name: cuda-tidy
  description: Fails if CUDA files have findings. Builds cuda-tidy on first use.
  entry: cuda-tidy --quiet --warnings-as-errors=*
  language: python
  files: \.cuh?$
  require_serial: true
- id: cuda-tidy-fix
  name: cuda-tidy --fix
  description: Applies the safe fixes, and fails if there were findings.
  entry: cuda-tidy --quiet --warnings-as-errors=* --fix
  language: python
  files: \.cuh?$
  require_serial: true
- id: cuda-tidy-system
  name: cuda-tidy
  description: Like cuda-tidy, with the program that is on the PATH.
  entry: cuda-tidy --quiet --warnings-as-errors=*
  language: system
  files: \.cuh?$
  require_serial: true
- id: cuda-tidy-fix-system
  name: cuda-tidy --fix
  description: Like cuda-tidy-fix, with the program that is on the PATH.
  entry: cuda-tidy --quiet --warnings-as-errors=* --fix
  language: system
  files: \.cuh?$
  require_serial: true
