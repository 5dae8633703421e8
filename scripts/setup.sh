# shellcheck shell=bash
# The set-up that the other scripts share. Source it. Its messages go to standard error, so that
# standard output holds only pteflow's report.

ROOT=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
KERNEL=linux-source-6.12

# cpack runs `file`.
BUILD_PACKAGES=(build-essential cmake pkg-config libclang-19-dev libpcre2-dev libbdd-dev
    libglib2.0-dev libjansson-dev libyaml-dev libxxhash-dev file)
# For unpacking a kernel, and for its `make prepare`.
KBUILD_PACKAGES=(make gcc libc6-dev flex bison bc libelf-dev libssl-dev xz-utils git)
# spatch loads libpython, on which its package does not depend; libpython3-dev names no version.
ENGINE_PACKAGES=(coccinelle sparse diffutils python3 libpython3-dev)
# For kbuild on the other architectures. The Debian package and scripts/run read it.
# shellcheck disable=SC2034
CROSS_PACKAGES=(clang-19 lld-19 llvm-19)

say() {
    echo "set-up: $*" >&2
}

# pteflow's status for bad input. 1 would read as "findings".
die() {
    say "error: $*"
    exit 2
}

install_missing() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian, so nothing is installed; you need the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing${as_root[*]:+ with sudo}: ${missing[*]}"
    # One unreachable source need not be one that has these packages.
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists as they are"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        die "could not install: ${missing[*]}"
}

# build [CMAKE_BUILD_OPTION...]: says nothing unless it fails.
build() {
    local log
    log=$({ cmake -S "$ROOT" -B "$ROOT/build" &&
        cmake --build "$ROOT/build" --parallel "$(nproc)" "$@"; } 2>&1) ||
        die "the build failed:"$'\n'"$log"
}

# set_up [PACKAGE...]: installs these and what pteflow needs, and builds build/pteflow.
set_up() {
    install_missing "${BUILD_PACKAGES[@]}" "${KBUILD_PACKAGES[@]}" "${ENGINE_PACKAGES[@]}" "$@"
    say "building $ROOT/build/pteflow"
    build --target all
}

# Prints the path of Debian's kernel in the user's cache. The tree gets its name only when it is
# whole, so a run that was interrupted, or one beside this, never sees half of it.
unpack_kernel() (
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/pteflow/kernels
    if [[ ! -d $folder/$KERNEL ]]; then
        say "unpacking $KERNEL into $folder"
        mkdir -p "$folder" || die "cannot create $folder"
        scratch=$(mktemp -d "$folder/unpacking-XXXXXX") || die "cannot write to $folder"
        trap 'rm -rf "$scratch"' EXIT
        tar -xf "/usr/src/$KERNEL.tar.xz" --no-same-owner -C "$scratch" ||
            die "cannot unpack /usr/src/$KERNEL.tar.xz"
        mv -T "$scratch/$KERNEL" "$folder/$KERNEL" 2>/dev/null || [[ -d $folder/$KERNEL ]] ||
            die "cannot create $folder/$KERNEL"
    fi
    echo "$folder/$KERNEL"
)
