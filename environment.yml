# The compiler and the libraries, for a machine without apt or without root. scripts/run.sh
# creates this environment when it needs it; see docs/installing.md.
name: npb-opencl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - binutils
  - cmake >=3.24
  - make
  - cli11 >=2.1
  - fmt >=8.1
  - nlohmann_json >=3.10
  - clhpp
  - ocl-icd
  - ocl-icd-system  # makes the loader also find the drivers in /etc/OpenCL/vendors
  - pocl-cpu
  - openmpi
