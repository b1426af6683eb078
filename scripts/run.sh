#!/usr/bin/env bash
# Installs what is missing, builds, and runs every benchmark.
set -euo pipefail

print_usage() {
  cat <<USAGE
Usage: ${0##*/} [CLASS] [DEVICE] [options]

Installs what is missing, builds into the directory "build", and runs every benchmark; by default
at class S on the best device. The arguments go to each benchmark, except these:

  --json FILE   write all the reports as one JSON array; - for standard output
  --trace FILE  write a trace for each benchmark, with its name before FILE's extension
  --help

A benchmark that rejects the arguments, as UA does a split, is listed as NOT RUN. The exit status
is 2 if all reject them.

Missing packages come from apt. Without apt, or without root, they come from conda-forge if
micromamba, mamba or conda is present. NPB_PACKAGE_MANAGER=apt, conda or none overrides this choice.
USAGE
}

arguments=() json_path="" trace_path=""
while (($#)); do
  case $1 in
    -h | --help) print_usage && exit ;;
    --json=* | --trace=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --json | --trace)
      [[ -n ${2:-} ]] || { echo "${0##*/}: $1 needs a file" >&2 && exit 2; }
      if [[ $1 == --json ]]; then json_path=$2; else trace_path=$2; fi
      shift
      ;;
    *) arguments+=("$1") ;;
  esac
  shift
done

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
# shellcheck disable=SC2119  # the packages of the build are enough
install_packages
build_preset release
npb=$root/build/bin/npb

# With --json -, standard output has only the JSON.
exec 3>&1
[[ $json_path != - ]] || exec 1>&2
report_directory=$(mktemp -d)
trap 'rm -rf -- "$report_directory"' EXIT

print_row() { printf '%-10s %-6s %12s %14s  %-14s %s\n' "$@"; }
get_field() { sed -n "s|^ $1 *= *||p" <<<"$output"; }

status=0 reports=() rejection_status=2
print_row Benchmark Class Seconds Mop/s Verification Device
for name in $("$npb" list | cut -d ' ' -f 1); do
  outputs=(--json "$report_directory/$name")
  if [[ ${trace_path##*/} == ?*.* ]]; then
    outputs+=(--trace "${trace_path%.*}.$name.${trace_path##*.}")
  elif [[ -n $trace_path ]]; then
    outputs+=(--trace "$trace_path.$name")
  fi
  run_status=0
  output=$("$npb" run "$name" "${arguments[@]}" "${outputs[@]}") || run_status=$?
  # Not every benchmark has every class or can be split, so status 2 counts only if all have it.
  ((run_status == 2)) || rejection_status=0
  ((run_status == 0 || run_status == 2)) || status=$run_status
  [[ ! -f $report_directory/$name ]] || reports+=("$(<"$report_directory/$name")")
  verification=$(get_field Verification)
  print_row "${name^^}" "$(get_field Class)" "$(get_field 'Time in seconds')" \
    "$(get_field 'Mop/s total')" "${verification:-NOT RUN}" "$(get_field Device)"
done

print_reports() { (IFS=, && printf '[%s]\n' "${reports[*]}"); }
if [[ $json_path == - || $json_path -ef /dev/fd/3 ]]; then
  print_reports >&3
elif [[ -n $json_path ]] && ((${#reports[@]})); then
  print_reports >"$json_path" || { print_reports && exit 5; }
fi
exit "$((status ? status : rejection_status))"
