#!/usr/bin/env bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake make ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
  libcli11-dev libfmt-dev nlohmann-json3-dev openmpi-bin libopenmpi-dev)
# The prefix of the conda environment, once use_conda_environment has selected it.
conda_prefix=""

# list_missing_packages PACKAGE...: prints those that dpkg has not installed.
list_missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

is_root() { (($(id -u) == 0)); }

# Succeeds if apt has nothing to install, or can install it without asking for a password.
is_apt_usable() {
  command -v apt-get >/dev/null || return 1
  [[ -z $(list_missing_packages "${build_packages[@]}") ]] || is_root || sudo -n true 2>/dev/null
}

# install_apt_packages PACKAGE...
install_apt_packages() {
  local missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. The build needs your system's equivalents of: $*" >&2
    echo "With micromamba, mamba or conda, scripts/run.sh installs them; see docs/installing.md." >&2
    return
  fi
  mapfile -t missing < <(list_missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ! is_root; then
    if ! command -v sudo >/dev/null || ! sudo true; then
      echo "Ask an administrator to run: apt-get install ${missing[*]}" >&2
      echo "With micromamba, mamba or conda, scripts/run.sh needs no root; see docs/installing.md." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints the path of a conda tool. The tools' shell hooks define functions, which a script does not
# inherit, and export MAMBA_EXE or CONDA_EXE.
find_conda_tool() {
  local tool
  for tool in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    if command -v "$tool"; then return; fi
  done
  return 1
}

# Two installations of PoCL have libraries of the same name, and can crash a process that loads both.
# The environment's is therefore registered only if the system has none.
register_one_pocl() {
  local vendors=$conda_prefix/etc/OpenCL/vendors from=pocl.icd.disabled to=pocl.icd
  if grep -qs libpocl "$vendors"/ocl-icd-system/*.icd; then from=pocl.icd to=pocl.icd.disabled; fi
  [[ ! -f $vendors/$from ]] || mv -f "$vendors/$from" "$vendors/$to"
}

# Creates or updates the environment of environment.yml, and makes build_preset use it. It is outside
# the checkout, because installed executables load its libraries.
use_conda_environment() {
  local tool action=create
  conda_prefix=${XDG_DATA_HOME:-$HOME/.local/share}/npb-opencl/conda
  if ! cmp -s "$root/environment.yml" "$conda_prefix/environment.yml"; then
    tool=$(find_conda_tool) || { echo "None of micromamba, mamba and conda is on the PATH." >&2 && return 1; }
    [[ ! -d $conda_prefix/conda-meta ]] || action=update
    echo "Installing the packages of environment.yml into $conda_prefix with ${tool##*/}" >&2
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$tool" env "$action" --prefix "$conda_prefix" --file "$root/environment.yml" >&2 || return
    cp "$root/environment.yml" "$conda_prefix/environment.yml"
  fi
  register_one_pocl
  export PATH=$conda_prefix/bin:$PATH CXX=$conda_prefix/bin/g++ CMAKE_PREFIX_PATH=$conda_prefix MPI_HOME=$conda_prefix
}

# install_packages [PACKAGE...]: in addition to those that every build needs. The further packages are
# Debian's, so conda is chosen only if there are none.
install_packages() {
  local manager=${NPB_PACKAGE_MANAGER:-}
  if [[ -z $manager ]]; then
    manager=apt
    if (($# == 0)) && find_conda_tool >/dev/null && ! is_apt_usable; then manager=conda; fi
  fi
  case $manager in
    apt) install_apt_packages "${build_packages[@]}" "$@" ;;
    conda) use_conda_environment ;;
    none) ;;
    *) echo "NPB_PACKAGE_MANAGER must be apt, conda or none, not '$manager'" >&2 && return 2 ;;
  esac
}

# build_preset PRESET [BUILD_OPTION...]: configures and builds in the preset's directory.
build_preset() {
  local directory=$root/build-$1 options=()
  [[ $1 != release ]] || directory=$root/build
  # A cache from another toolchain would keep its compiler and its libraries.
  if [[ -n $conda_prefix ]] && ! grep -qsF "=$conda_prefix/bin/g++" "$directory/CMakeCache.txt"; then
    options=(--fresh)
  fi
  cmake -S "$root" --preset "$1" --log-level=WARNING "${options[@]}" >/dev/null
  (cd "$root" && cmake --build --preset "$1" --parallel "$(nproc)" "${@:2}" >&2)
}
