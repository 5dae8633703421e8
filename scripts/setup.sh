# shellcheck shell=bash
# The set-up that the other scripts share. Source it. Its messages go to standard error, so that
# standard output holds only pteflow's report.

ROOT=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
KERNELS=${XDG_CACHE_HOME:-$HOME/.cache}/pteflow/kernels
# Debian 12 has these. Newer ones come from $BACKPORTS.
STABLE_KERNELS=(linux-source-6.1 linux-source-6.12)
BACKPORTS=trixie-backports

# cpack runs `file`.
BUILD_PACKAGES=(build-essential cmake pkg-config libclang-19-dev libpcre2-dev libbdd-dev
    libglib2.0-dev libjansson-dev libyaml-dev libxxhash-dev picosat file)
# For unpacking a kernel, configuring it and generating its headers.
KBUILD_PACKAGES=(make gcc libc6-dev flex bison bc xz-utils git)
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

# backports FOLDER: fetches the package lists of $BACKPORTS into an apt state of its own, so that
# the system's stays as it is. APT_CONFIG then leads apt there.
backports() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
        awk '$1 ~ /^[a-z]+$/ && $2 ~ /debian\/?$/ { print $2; exit }')
    [[ $mirror ]] || die "apt's sources have no Debian mirror"
    mkdir -p "$1"/{lists/partial,none}
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $BACKPORTS main" >"$1/sources.list"
    cat >"$1/apt.conf" <<END
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "$1/none";
Dir::State::Lists "$1/lists";
Dir::State::status "/dev/null";
Dir::Cache "$1";
APT::Sandbox::User "$(id -un)";
END
    export APT_CONFIG=$1/apt.conf
    apt-get update -qq --error-on=any >&2 || die "cannot get the package lists of $BACKPORTS"
}

# in_scratch: makes $scratch, a folder among the kernels that goes when this subshell ends.
in_scratch() {
    mkdir -p "$KERNELS" || die "cannot create $KERNELS"
    scratch=$(mktemp -d "$KERNELS/unpacking-XXXXXX") || die "cannot write to $KERNELS"
    trap 'rm -rf "$scratch"' EXIT
}

# Prints the name of the newest kernel's package in $BACKPORTS.
newest_kernel() (
    in_scratch
    backports "$scratch"
    apt-cache pkgnames linux-source- | grep -Ex 'linux-source-[0-9.]+' | sort -V | tail -n 1 | grep . ||
        die "$BACKPORTS has no kernel"
)

# kernel_archive PACKAGE: prints the path of its archive. Debian 12's own are installed. Others are
# only downloaded.
kernel_archive() (
    archive=usr/src/$1.tar.xz
    [[ " ${STABLE_KERNELS[*]} " != *" $1 "* ]] || install_missing "$1"
    if [[ -f /$archive ]]; then
        echo "/$archive"
        exit
    fi
    if [[ ! -f $KERNELS/$1.tar.xz ]]; then
        say "downloading $1 from $BACKPORTS into $KERNELS"
        in_scratch
        backports "$scratch"
        (cd "$scratch" && apt-get download -qq "$1" >&2) || die "cannot get $1 from $BACKPORTS"
        dpkg-deb --extract "$scratch"/*.deb "$scratch/package" || die "cannot unpack $1"
        mv "$scratch/package/$archive" "$KERNELS" || die "$1 has no $archive"
    fi
    echo "$KERNELS/$1.tar.xz"
)

# unpack_kernel PACKAGE: prints the path of its tree in the user's cache. The tree gets its name only
# when it is whole, so a run that was interrupted, or one beside this, never sees half of it.
unpack_kernel() (
    if [[ ! -d $KERNELS/$1 ]]; then
        archive=$(kernel_archive "$1") || exit
        say "unpacking $1 into $KERNELS"
        in_scratch
        tar -xf "$archive" --no-same-owner -C "$scratch" || die "cannot unpack $archive"
        mv -T "$scratch/$1" "$KERNELS/$1" 2>/dev/null || [[ -d $KERNELS/$1 ]] ||
            die "cannot create $KERNELS/$1"
    fi
    echo "$KERNELS/$1"
)
