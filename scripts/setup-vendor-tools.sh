#!/usr/bin/env bash
# Unpacks Mesa's Rusticl and the offline compilers for AMD's and Intel's GPUs into a directory.
set -euo pipefail

print_usage() {
  cat <<USAGE
Usage: ${0##*/} [DIRECTORY]

Downloads packages of Debian 12 and 13, and unpacks them into DIRECTORY, by default
build-vendor-tools. It requires Debian 12 on x86-64, and adds no OpenCL platform to the system.
DIRECTORY/bin then has these commands:

  with-rusticl EXECUTABLE ARGUMENTS  runs a benchmark with Rusticl on llvmpipe as a further platform
  amdgpu-clang ARGUMENTS             Clang for OpenCL C on AMD's GPUs, with ROCm's device libraries
  ocloc ARGUMENTS                    Intel's offline compiler
USAGE
}

case ${1:-} in -h | --help) print_usage && exit ;; esac
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
directory=$(realpath -m "${1:-$root/build-vendor-tools}")

# Rusticl reads its built-in functions from a fixed path, so this package cannot be relocated.
install_packages libclc-15
if cmp -s "${BASH_SOURCE[0]}" "$directory/completed-script"; then exit; fi

# shellcheck disable=SC2016 # apt expands the field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
if [[ -z $mirror ]]; then
  echo "${0##*/}: apt has no package list of Debian 12; on that system, run apt-get update" >&2
  exit 1
fi
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

# unpack_packages SUITE STATUS_FILE PACKAGE...: also unpacks the dependencies that the dpkg status
# file does not list. apt has its own package lists and cache here, and so needs no privileges.
unpack_packages() {
  local suite=$1 state=$temporary_directory/$1 package
  local options=(-qq -o "Dir::State::Status=$2" -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  shift 2
  mkdir -p "$state"/{lists,archives}/partial "$directory/$suite"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
  apt-get "${options[@]}" update >&2
  apt-get "${options[@]}" install --download-only --reinstall --no-install-recommends "$@" >&2
  for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$directory/$suite"; done
}

# write_command NAME TEXT: the arguments are appended to TEXT, which can use $tools and $libraries.
write_command() {
  mkdir -p "$directory/bin"
  cat >"$directory/bin/$1" <<SCRIPT
#!/bin/sh
tools=\$(dirname "\$(dirname "\$(readlink -f "\$0")")")
libraries=usr/lib/x86_64-linux-gnu
$2 "\$@"
SCRIPT
  chmod +x "$directory/bin/$1"
}

echo "Unpacking Rusticl and the offline compilers into $directory" >&2
unpack_packages bookworm /var/lib/dpkg/status clang-19 libclang-common-19-dev intel-opencl-icd
unpack_packages trixie /dev/null mesa-opencl-icd rocm-device-libs-17

# Rusticl looks for Clang's headers relative to the Clang library.
ln -sfn llvm-19/lib "$directory/trixie/usr/lib/lib"
mkdir -p "$directory/vendors"
cp /etc/OpenCL/vendors/*.icd "$directory/trixie/etc/OpenCL/vendors/rusticl.icd" "$directory/vendors"
# shellcheck disable=SC2016 # the commands expand these variables
{
  # Debian 13's libraries require its own dynamic loader.
  write_command with-rusticl 'executable=$(command -v "$1") || exit 127
shift
export OCL_ICD_VENDORS="$tools/vendors" RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES="${RUSTICL_FEATURES-fp64}"
exec "$tools/trixie/$libraries/ld-linux-x86-64.so.2" --library-path "$tools/trixie/$libraries" "$executable"'
  write_command amdgpu-clang 'export LD_LIBRARY_PATH="$tools/bookworm/$libraries"
exec "$tools/bookworm/usr/bin/clang-19" -x cl -target amdgcn-amd-amdhsa \
  --rocm-device-lib-path="$tools/trixie/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode"'
  write_command ocloc 'export LD_LIBRARY_PATH="$tools/bookworm/$libraries"
exec "$tools/bookworm/usr/bin/ocloc"'
}
cp "${BASH_SOURCE[0]}" "$directory/completed-script"
