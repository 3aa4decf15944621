#!/usr/bin/env bash
# Draws the pictures in docs/images again, each from the command that the tutorial shows above it.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages imagemagick
build all
XDG_CONFIG_HOME=$(mktemp -d)
trap 'rm -r "$XDG_CONFIG_HOME"' EXIT
export XDG_CONFIG_HOME QT_QPA_PLATFORM=offscreen

while read -r line; do
    if [[ $line == "graphstep --example "* ]]; then
        arguments=${line#graphstep }
    elif [[ $line =~ \((images/.*\.png)\) ]]; then
        picture=$root/docs/${BASH_REMATCH[1]}
        xargs "$root/build/bin/graphstep" --screenshot "$picture" <<<"$arguments"
        convert "$picture" -strip +dither -colors 255 "PNG8:$picture"
    fi
done <"$root/docs/tutorial.md"
