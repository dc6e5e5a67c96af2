#!/usr/bin/env bash
# Gradescope runs this once, as root and with the network, to make the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=/dev/null
source ./settings.sh

# Each is COMMAND:PACKAGE. With Python and C alone there is usually nothing to install.
missing=()
for need in "${NEEDS[@]}"; do
    command -v "${need%%:*}" >/dev/null || missing+=("${need#*:}")
done
missing+=("${PACKAGES[@]}")
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
fi

chmod +x "${EXECUTABLES[@]}"
./arbiter --version
# What builds here is not built again for each student. The image may be made on a machine that
# allows less than those which run it, so a failure is only shown.
./arbiter autograde . "${FLAGS[@]}" --prepare || echo "The staff could not be tried in this image." >&2
