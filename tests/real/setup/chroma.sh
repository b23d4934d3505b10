#!/usr/bin/env bash
# A real Chroma server. Its Linux build is held at the last release that runs on a glibc older than 2.38.
source "$(dirname "$0")/common.bash"

[ -f "$CACHE/chroma/node_modules/chromadb/dist/cli.mjs" ] && exit 0
mkdir -p "$CACHE/chroma"
cd "$CACHE/chroma"
echo '{"dependencies":{"chromadb":"3.5.0"},"overrides":{"chromadb-js-bindings-linux-x64-gnu":"1.0.5"}}' >package.json
npm install --ignore-scripts --no-audit --no-fund --loglevel=error
