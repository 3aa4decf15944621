#!/usr/bin/env bash
# Builds with sanitizers, in a folder of its own, and then:
#   scripts/sanitize.sh [CTEST OPTION...]          runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   scripts/sanitize.sh quick                      the same for the fuzz targets' seeded pass, which needs no window
#   scripts/sanitize.sh threads [CTEST OPTION...]  runs them under ThreadSanitizer
#   scripts/sanitize.sh fuzz SECONDS [TARGET...]   runs each fuzz target for that long
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

mapfile -t packages <scripts/packages.txt
install_packages "${packages[@]}" clang-16 libclang-rt-16-dev llvm-16

run_tests() {
    cmake --preset "$1" --log-level=WARNING
    cmake --build --preset "$1" --parallel "$(nproc)"
    ctest --preset "$1" --parallel "$(nproc)" "${@:2}"
}

quick() {
    cmake --preset sanitize --log-level=WARNING
    cmake --build --preset sanitize --parallel "$(nproc)" --target fuzz_test wrong_inputs_test
    ctest --preset sanitize --parallel "$(nproc)" --no-tests=error -R '^(fuzz|wrong_inputs)'
}

# What libFuzzer learns stays in build-sanitize/corpus for next time. An input that fails goes to tests/fuzz/found.
fuzz() {
    local seconds=$1 targets=("${@:2}") program=$root/build-sanitize/bin/fuzz
    cmake --preset sanitize --log-level=WARNING
    cmake --build --preset sanitize --parallel "$(nproc)" --target fuzz
    cd tests
    ((${#targets[@]})) || mapfile -t targets < <("$program")
    for target in "${targets[@]}"; do
        mkdir -p "$root/build-sanitize/corpus/$target" "fuzz/found/$target"
        UBSAN_OPTIONS=print_stacktrace=1 "$program" "$target" "$root/build-sanitize/corpus/$target" \
            -max_total_time="$seconds" -timeout=20 -artifact_prefix="fuzz/found/$target/"
    done
}

case ${1:-} in
fuzz) fuzz "${2:?Give the seconds for each target.}" "${@:3}" ;;
quick) quick ;;
threads) run_tests "$@" ;;
*) run_tests sanitize "$@" ;;
esac
