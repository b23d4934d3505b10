# Shared by the set-up scripts. Each of them is safe to repeat, and quick when its work is already done.
set -euo pipefail
CACHE="${VUELTA_TEST_CACHE:-$HOME/.cache/vuelta-ci}"
mkdir -p "$CACHE"

debian_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  DEBIAN_FRONTEND=noninteractive $sudo apt-get install -y -qq --no-install-recommends "$@"
}

# Python only converts weights for the tests. The product never needs it.
python_packages() {
  [ -x "$CACHE/python/bin/pip" ] || python3 -m venv "$CACHE/python"
  "$CACHE/python/bin/pip" install -q "$@"
}
