#!/usr/bin/env bash
# A session bus, a notification daemon with a screen to draw on, and a second reader of iCalendar files.
source "$(dirname "$0")/common.bash"
debian_packages dbus libnotify-bin dunst xvfb fonts-dejavu-core python3-icalendar python3-dateutil
