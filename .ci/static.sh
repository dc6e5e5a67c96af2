# shellcheck shell=bash
# How to build an executable that needs no particular C library.

# Sets the variables that have cargo link the C library in. macOS allows no such thing.
link_statically() {
    local glibc
    # With a target named, the flag is kept from procedural macros, which cannot be static.
    CARGO_BUILD_TARGET=$(rustc --print host-tuple)
    export CARGO_BUILD_TARGET
    [[ $CARGO_BUILD_TARGET == *-apple-* ]] || export RUSTFLAGS="-C target-feature=+crt-static"

    # An older one loads one of the machine's libraries even to read /etc/passwd.
    if glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null) &&
        ! printf '%s\n' "glibc 2.34" "$glibc" | sort --check=quiet --version-sort; then
        echo "This machine has $glibc. Build on one with 2.34 or later, such as Debian 12." >&2
        return 1
    fi
}
