#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to ctest, as in ./test.sh -R corpus
set -euo pipefail
source "$(dirname "$0")/scripts/setup.sh"

build all tests
exec ctest --test-dir "$root/build" --output-on-failure --parallel "$(nproc)" --timeout 900 "$@"
