# Shared by run.sh, test.sh and .ci/run. Its messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the given Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system. Building with what is installed; scripts/packages.txt lists what is needed." >&2
        return
    fi
    local missing=() package as_root=()
    local installed
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 </dev/null
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Builds the given targets, optimised, in build/.
build() {
    local packages
    mapfile -t packages <"$root/scripts/packages.txt"
    install_packages "${packages[@]}"
    if [[ ! -f $root/build/build.ninja ]]; then
        echo "Building GraphStep. The first time takes some minutes." >&2
        cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:+ON}" >&2
    fi
    cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2 </dev/null
}
