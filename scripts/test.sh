#!/usr/bin/env bash
# Installs what is missing, builds, lints and runs the tests.
set -euo pipefail
shopt -s extglob

print_usage() {
  cat <<USAGE
Usage: ${0##*/} [--full | ctest options]

Without arguments, this checks the formatting and runs all but the slow tests.
With --full, it also runs clang-tidy, the slow tests, and builds with sanitizers, with MPICH and
without MPI. Other arguments go to ctest, as in "-L unit" or "-R Lu".
USAGE
}

is_full=false ctest_options=("$@")
case ${1:-} in
  -h | --help) print_usage && exit ;;
  --full) is_full=true ctest_options=() ;;
  "") ctest_options=(--label-exclude slow) ;;
esac

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"

print_step() { echo "== $1 (after $SECONDS s)" >&2; }
run_tests() { ctest --test-dir build-test --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"; }

# lint_units UNIT...: runs clang-tidy on the unity files as one translation unit, because most of its
# time goes to the libraries' headers. The first file gives the compiler flags.
lint_units() {
  local included_units=("${@:2}")
  clang-tidy -p build-test -quiet "${included_units[@]/#/--extra-arg=-include}" "$1" >&2
}

install_packages libgtest-dev libvalijson-dev dpkg-dev file oclgrind clang clang-format clang-tidy shellcheck \
  libclang-rt-dev mpich libmpich-dev time libxml2-utils
build_preset test
if $is_full; then
  install_packages chromium
  scripts/setup-vendor-tools.sh
fi

print_step "Checking the scripts and the formatting"
shellcheck scripts/*.sh .ci/run
find . -path './build*' -prune -o -regextype posix-extended -regex '.*\.(cpp|hpp|cl|clh|h)' -print0 |
  xargs -0 clang-format --dry-run --Werror

print_step "Running the tests"
run_tests "${ctest_options[@]}"
$is_full || exit 0

print_step "Running clang-tidy"
lint_units "$root"/build-test/tests/CMakeFiles/npb_{unit_tests,!(unit_tests|thread_sanitizer_tests)}.dir/Unity/*.cxx &
test_lint_job=$!
lint_units "$root"/build-test/{common/CMakeFiles/npb_{comm,!(comm)},tools/CMakeFiles/*}.dir/Unity/*.cxx
# BT is not joined with the other benchmarks, since it defines the same macros as SP.
lint_units "$root"/build-test/CMakeFiles/npb_!(bt).dir/Unity/*.cxx
lint_units "$root"/build-test/CMakeFiles/npb_bt.dir/Unity/*.cxx
lint_units "$root"/build-test/tests/CMakeFiles/npb_thread_sanitizer_tests.dir/Unity/*.cxx
wait "$test_lint_job"

print_step "Running with MPICH under ASan and UBSan"
build_preset sanitized
# Drivers and MPI leak. Oclgrind and limits on address space do not work with ASan.
ASAN_OPTIONS=detect_leaks=0:exitcode=99:protect_shadow_gap=0 UBSAN_OPTIONS=exitcode=99 \
  NPB_MPI_LAUNCHER=mpirun.mpich NPB_TESTED_BIN=$root/build-sanitized/bin run_tests \
  -R 'ClassS|OnThreads|UnderMpi|ExchangesKeys|^(Cases|Executable|InputFile|Launcher|OutputFiles|Sweep|Tools|TuningFile)\.' \
  -E 'DoesNotFit'

print_step "Building each source on its own, without MPI"
build_preset minimal
build-minimal/bin/npb-mg S --parts 2 >/dev/null
status=0
OMPI_COMM_WORLD_SIZE=2 build-minimal/bin/npb-mg S 2>/dev/null || status=$?
((status == 2)) || { echo "Under a launcher, the build without MPI exited with $status, not 2." >&2 && exit 1; }
print_step "Done"
