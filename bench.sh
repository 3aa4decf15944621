#!/usr/bin/env bash
# Builds GraphStep and runs its benchmark. See docs/performance.md, or ./bench.sh --help.
set -euo pipefail
source "$(dirname "$0")/scripts/setup.sh"

install_packages time
build all picture_bench window_bench
PYTHONPATH=$root exec /usr/bin/python3 -m bench "$@"
