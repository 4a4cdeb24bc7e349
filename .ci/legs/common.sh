# shellcheck shell=bash
# What every leg shares. A leg builds and tests cure in one way, in build-NAME, after .ci/run has
# installed what the plain build and its tests need. Given --build-only, it ends after its build.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

leg_option=${1-}
CURE_BUILD=$PWD/build-$(basename "$0")
export CURE_BUILD
mkdir -p "$CURE_BUILD"

# Installs those of the Debian packages that are missing.
need() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Runs apt-get on a database of its own in the current folder, which leaves the system's alone.
private_apt() {
    mkdir -p state/lists/partial cache/archives/partial
    touch status
    apt-get -qq -o Dir::State="$PWD/state" -o Dir::State::status="$PWD/status" \
        -o Dir::Cache="$PWD/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Configures with the options given, and builds.
build() {
    cmake -S . -B "$CURE_BUILD" -G Ninja --log-level=WARNING -DCURE_WERROR=ON "$@"
    cmake --build "$CURE_BUILD" --parallel "$(nproc)" -- --quiet -k 0
    [ "$leg_option" != --build-only ] || exit 0
}

# Runs the cmocka programs of a folder of the build.
unit_tests() {
    ctest --test-dir "$CURE_BUILD/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error
}

# Runs pytest on folders. Those that install cure make builds of their own, and those of the
# runtime's headers use none, so a leg would only repeat them.
command_tests() {
    pytest -q -m 'not gpu' --ignore tests/install --ignore tests/runtime/test_headers.py "$@"
}
