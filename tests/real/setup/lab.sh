#!/usr/bin/env bash
# The browser in which the exported page is opened. The chat model for the evaluation comes from models.sh.
source "$(dirname "$0")/common.bash"
debian_packages chromium fonts-dejavu-core
