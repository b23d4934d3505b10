#!/usr/bin/env bash
# The newer versions of Node that .ci/run also tests on.
source "$(dirname "$0")/common.bash"

for major in 22 24; do
  [ -x "$CACHE/node-$major/bin/node" ] || micromamba create -q -y -p "$CACHE/node-$major" -c conda-forge "nodejs=$major"
done
