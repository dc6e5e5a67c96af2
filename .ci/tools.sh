# shellcheck shell=bash
# The programs that the checks need: where they are kept, and how to get them.

TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/bot-arbiter-ci"
export PATH="$PATH:$TOOLS/bin"

# Each is COMMAND:PACKAGE.
DEBIAN_TOOLS=(
    shellcheck:shellcheck
    # What makes the fuzzer's seeds.
    jq:jq
    # The UCI bridge's opponent. Debian keeps it off root's PATH.
    /usr/games/stockfish:stockfish
    # An independent reader for exported PGN.
    /usr/games/pgn-extract:pgn-extract
    # What sets the man pages.
    groff:groff-base
    # What asks an installed arbiter for its pages.
    curl:curl
    # The browser that the pages are tested in.
    chromium:chromium
    # The starters' toolchains.
    python3:python3 gcc:build-essential javac:default-jdk-headless node:nodejs npm:npm
    racket:racket go:golang-go
    # What fetches a submission's jars.
    mvn:maven
    # What plays shards.
    parallel:parallel /usr/sbin/slurmctld:slurmctld /usr/sbin/slurmd:slurmd sbatch:slurm-client
    /usr/sbin/munged:munge ss:iproute2
)
PYTHON_TOOLS=(ruff==0.14.4 mypy==1.18.2)
NODE_TOOLS=(
    eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@18.19.130 playwright-core@1.64.1
    axe-core@4.14.1
)
# What builds and tags the wheel, and what installs it besides pip.
WHEEL_TOOLS=(maturin==1.17.1 wheel==0.48.0 pipx==1.21.8 uv==0.13.15)
# What the benchmark of asking compares with.
BENCH_TOOLS=(chess==1.11.2)
CONDA_TOOLS=(actionlint=1.7.12)
CONDA_COMPILERS=(dotnet=10 gradle=9.2.0 kotlin=2.3.20)
# It reads rustdoc's JSON, whose format changes, so a newer Rust may need a newer version.
SEMVER_CHECKS=cargo-semver-checks@0.51.0

# Prints the path of a debug build. Naming an example too gives the libraries the features that they
# have in `cargo test`, so that nothing is compiled twice.
built_arbiter() {
    cargo build --locked --quiet --bin arbiter --example puppet &&
        realpath "${CARGO_TARGET_DIR:-target}/debug/arbiter"
}

install_tools() {
    install_from_debian
    install_from_pypi
    install_from_npm
    install_from_conda_forge
}

install_from_debian() {
    local tool missing=() as_root=()
    for tool in "${DEBIAN_TOOLS[@]}"; do
        command -v "${tool%%:*}" >/dev/null || missing+=("${tool#*:}")
    done
    [[ $(/sbin/ldconfig -p) == *libnss_wrapper.so* ]] || missing+=(libnss-wrapper)
    python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    [[ -d /usr/share/maven-repo/org/apache/maven/plugins/maven-dependency-plugin ]] ||
        missing+=(libmaven-dependency-plugin-java junit4)
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    (
        # Debian starts a package's services as it installs them, unless this file answers 101.
        policy=/usr/sbin/policy-rc.d answer=0
        if [[ ! -e $policy ]]; then
            trap '"${as_root[@]}" rm -f "$policy"' EXIT
            printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin "$policy"
        fi
        "$policy" munge start || answer=$?
        if ((answer != 101)); then
            echo "$policy would let services start. Install these yourself: ${missing[*]}" >&2
            exit 1
        fi
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
    )
}

install_from_pypi() {
    local tool
    [[ -d $TOOLS/python ]] || python3 -m venv "$TOOLS/python"
    "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check "${PYTHON_TOOLS[@]}"
    mkdir -p "$TOOLS/bin"
    for tool in "${PYTHON_TOOLS[@]%%==*}"; do
        ln -sf "$TOOLS/python/bin/$tool" "$TOOLS/bin/"
    done
}

install_wheel_tools() {
    python_environment wheel "${WHEEL_TOOLS[@]}"
}

install_bench_tools() {
    python_environment bench "${BENCH_TOOLS[@]}"
}

# python_environment NAME PACKAGE...
# Leaves those packages in $TOOLS/NAME, and puts that first on the PATH. It works on macOS and
# Windows too.
python_environment() {
    local prefix="$TOOLS/${1:?}" python=python3 scripts=bin
    shift
    [[ ${OS:-} != Windows_NT ]] || python=python scripts=Scripts
    [[ -d $prefix ]] || "$python" -m venv "$prefix"
    PATH=$prefix/$scripts:$PATH
    python -m pip install --quiet --disable-pip-version-check "$@"
}

install_from_npm() {
    mkdir -p "$TOOLS/node"
    npm install --prefix "$TOOLS/node" --loglevel error --prefer-offline \
        --no-package-lock --no-audit --no-fund --ignore-scripts "${NODE_TOOLS[@]}"
}

install_from_conda_forge() {
    local tool
    conda_environment tools "${CONDA_TOOLS[@]}"
    mkdir -p "$TOOLS/bin"
    for tool in "${CONDA_TOOLS[@]%%=*}"; do
        ln -sf "$TOOLS/conda/tools/bin/$tool" "$TOOLS/bin/"
    done
    conda_environment languages "${CONDA_COMPILERS[@]}"
    ln -sf "$TOOLS"/conda/languages/{lib/dotnet/dotnet,libexec/kotlin/bin/kotlinc,bin/gradle} "$TOOLS/bin/"
}

# Leaves cargo-semver-checks in $TOOLS/cargo/bin. It is compiled once, and without optimisation,
# which would take longer than it saves.
install_semver_checks() {
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=false \
        CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
        cargo install --quiet --locked --root "$TOOLS/cargo" "$SEMVER_CHECKS"
}

# conda_environment NAME PACKAGE...
# Leaves those packages of conda-forge in $TOOLS/conda/NAME, made anew whenever the list changes.
conda_environment() {
    local prefix="$TOOLS/conda/${1:?}"
    shift
    [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$*" ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install $* from conda-forge." >&2
        echo "It is one file: download it from the releases of mamba-org/micromamba-releases on" \
            "GitHub, make it executable and put it on your PATH as micromamba." >&2
        return 1
    fi
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "$@" >&2 || return
    echo "$*" >"$prefix/.packages"
}
