#!/usr/bin/env bash
# Runs the linters on all code. It needs a build, for generated headers and compiler flags.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages clang-16 clang-format clang-tidy-16 flake8 git libclang-rt-16-dev mypy

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.py' ':!tests/corpus/*/script.py' | xargs -0 /usr/bin/python3 -m flake8
(cd python && /usr/bin/python3 -m mypy)
git ls-files -z 'scripts/*.py' 'bench/*.py' 'packaging/*.py' | xargs -0 /usr/bin/python3 -m mypy
/usr/bin/python3 scripts/tidy.py build
echo "The linters found nothing."
