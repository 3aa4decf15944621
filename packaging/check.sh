#!/usr/bin/env bash
# Tries GraphStep as a stranger would, on a bare Debian 12 that it makes under FOLDER. Run it as root.
#
#   packaging/check.sh package FOLDER [MIRROR]   installs the .deb made from build/, and uses it
#   packaging/check.sh source FOLDER [MIRROR]    clones the last commit and starts ./run.sh, as a user with sudo
#
# MIRROR defaults to this machine's. Pictures are left in FOLDER/pictures. The source check keeps its system, with
# the compiler's cache, so a repeat is quick; delete FOLDER/source to start from nothing.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"

if [[ $EUID != 0 || $# -lt 2 || ! $1 =~ ^(package|source)$ ]]; then
    sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
    exit 2
fi
check=$1
mkdir -p "$2/pictures"
folder=$(realpath "$2")
system=$folder/$check
home=$system/home/ada
# shellcheck disable=SC2016 # apt expands it
mirror=${3:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)}

# Mounts and processes live in namespaces of their own, so they end with the command.
as_root() {
    unshare --mount --pid --fork --kill-child --mount-proc=/proc --root="$system" \
        env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"
}

as_user() {
    as_root setpriv --reuid=ada --regid=ada --init-groups env --chdir=/home/ada HOME=/home/ada PATH=/usr/bin "$@"
}

make_system() {
    if [[ ! -d $folder/bare ]]; then
        rm -rf --one-file-system "$folder/bare.partial"
        unshare --mount debootstrap --variant=minbase bookworm "$folder/bare.partial" "$mirror"
        mv "$folder/bare.partial" "$folder/bare"
    fi
    rm -rf --one-file-system "$system"
    cp -a "$folder/bare" "$system"
    as_root useradd --create-home ada
    as_root apt-get update -qq
}

check_package() {
    install_packages dpkg-dev file lintian xauth xvfb
    build all
    cpack --config "$root/build/CPackConfig.cmake" -B "$folder/deb" -D CPACK_DEBIAN_FILE_NAME=graphstep.deb
    lintian --allow-root --fail-on error,warning "$folder/deb/graphstep.deb"

    make_system
    cp "$folder/deb/graphstep.deb" "$root/packaging/use_installed.sh" "$home"
    as_root apt-get install -y -qq --no-install-recommends /home/ada/graphstep.deb
    # The display is this machine's, so that the system holds nothing but the package and its dependencies.
    # shellcheck disable=SC2016 # the inner shell expands them
    xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' bash -c "$(declare -p system; declare -f)"'
        install -m 644 "$XAUTHORITY" "$system/home/ada/.Xauthority" && as_user DISPLAY="$DISPLAY" ./use_installed.sh'
    cp "$home"/pictures/* "$folder/pictures"

    as_root apt-get purge -y -qq graphstep
    if find "$system/usr" -iname '*graphstep*' | grep .; then
        echo "Removing the package left those files behind." >&2
        exit 1
    fi
    echo "The package works. It takes $(stat -c %s "$folder/deb/graphstep.deb") bytes."
}

check_source() {
    if [[ ! -f $system/etc/sudoers.d/ada ]]; then
        make_system
        as_root apt-get install -y -qq --no-install-recommends git sudo
        echo 'ada ALL=(ALL) NOPASSWD: ALL' >"$system/etc/sudoers.d/ada"
    fi
    rm -rf --one-file-system "$home/origin.git" "$home/my projects"
    git clone --quiet --bare --no-local "$root" "$home/origin.git"
    as_root chown -R ada: /home/ada/origin.git
    as_user git clone --quiet file:///home/ada/origin.git 'my projects/graph step'
    as_user sh -c 'cd "my projects/graph step" && ./run.sh && ./run.sh script resources/examples/loop.py'
    cp "$home/my projects/graph step/build/window.png" "$folder/pictures/from_source.png"
    echo "A fresh clone works."
}

install_packages debootstrap git
"check_$check"
