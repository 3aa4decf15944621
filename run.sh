#!/usr/bin/env bash
# Installs what is missing, builds GraphStep and starts it with the given arguments.
set -euo pipefail
source "$(dirname "$0")/scripts/setup.sh"

build all
graphstep=$root/build/bin/graphstep
if (($#)); then
    exec "$graphstep" "$@"
elif [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$graphstep" --example loop
fi

echo "There is no display, so here is the loop example in the terminal." >&2
stop=(-ex 'break while/add iteration 3' -ex run)
"$graphstep" debug "$root/resources/examples/loop.pbtxt" "${stop[@]}" -ex 'print while/add' -ex 'history while/add' \
    -ex step -ex back -ex continue
picture=$root/build/window.png
QT_QPA_PLATFORM=offscreen "$graphstep" --example loop "${stop[@]}" --screenshot "$picture" >&2
echo "A picture of the window is in $picture" >&2
