#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root="${NNCOURSE_GRADESCOPE_ROOT:-/autograder}"

make_environment() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
        "$1" -m venv --clear "$root/venv"
}

use_installed_python() {
    for python in python3 python3.13 python3.12 python3.11; do
        make_environment "$python" && return
    done
    return 1
}

install_python() {
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    for python in python3.13 python3.12 python3.11; do
        apt-get install -y "$python" "$python-venv" libseccomp2 &&
            make_environment "$python" && return
    done
    echo "Python 3.11 or later is needed: choose Ubuntu 22.04 or later as the base image." >&2
    return 1
}

use_installed_python || install_python
"$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements.txt"

# Better that the build fails now than that the first student finds out.
cd "$root/source"
OPENBLAS_NUM_THREADS=1 "$root/venv/bin/python" -m autograder.lms.gradescope.running "$root" --self-test
