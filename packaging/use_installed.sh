#!/usr/bin/env bash
# What packaging/check.sh does with the installed package, as an ordinary user with a display.
set -euxo pipefail
examples=/usr/share/graphstep/examples
mkdir pictures
cd pictures

graphstep --version
graphstep "$examples/loop.pbtxt" -ex 'break while/add iteration 3' -ex run -ex step -ex back -ex 'print while/add' \
    --screenshot stepping.png
graphstep --example classifier -ex run --screenshot classifier.png
graphstep "$examples/gaussian.py" -ex run --screenshot script.png

unset DISPLAY
graphstep debug "$examples/loop.pbtxt" --json -ex 'break while/add iteration 3' -ex run -ex 'print while/add' |
    grep -F '"value":[8.0]'
graphstep plot "$examples/gaussian.pbtxt" --out plot.png
for format in png svg pdf dot; do
    graphstep export "$examples/scopes.pbtxt" --depth 2 --out "export.$format"
done
graphstep script "$examples/training.py"

test -s /usr/share/man/man1/graphstep.1.gz
test -s /usr/share/applications/graphstep.desktop
test -s /usr/share/icons/hicolor/scalable/apps/graphstep.svg
test -s /usr/share/mime/packages/graphstep.xml
test -d /usr/share/graphstep/python/graphstep/__pycache__
# shellcheck source=packaging/completion.bash
source /usr/share/bash-completion/completions/graphstep
COMP_WORDS=(graphstep export --exp) COMP_CWORD=2
_graphstep
test "${COMPREPLY[*]}" = --expand
