#!/usr/bin/env bash
# A sound server for virtual devices, the system's voice, and a second reader of WAV files.
# The tests fetch Whisper and Piper through the product's own downloader.
source "$(dirname "$0")/common.bash"
debian_packages pulseaudio pulseaudio-utils libasound2-plugins espeak-ng sox
