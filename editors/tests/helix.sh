#!/usr/bin/env bash
# Drives the server from Helix, set up by the lines that the README gives.
# It needs `spirant`, `hx` and `tmux` on PATH.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
setup=$tests/../helix/languages.toml
if [[ $(<"$tests/../README.md") != *"$(<"$setup")"* ]]; then
  echo "error: the README has other lines than $setup" >&2
  exit 1
fi

home=$(mktemp -d)
terminal() { tmux -f /dev/null -S "$home/socket" "$@"; }
trap 'terminal kill-server 2>/dev/null || true; rm -rf "$home"' EXIT
mkdir "$home/helix"
cp "$setup" "$home/helix"
cp -r "$tests/project" "$home/shaders"

press() { terminal send-keys "$@"; }
wait_for() {
  for _ in {1..300}; do
    if [[ $(terminal capture-pane -p) =~ $2 ]]; then
      echo "ok: $1"
      return
    fi
    sleep 0.1
  done
  terminal capture-pane -p >&2
  echo "error: timed out waiting for $1" >&2
  exit 1
}

terminal new-session -d -x 120 -y 30 -c "$home/shaders" \
  env XDG_CONFIG_HOME="$home" XDG_CACHE_HOME="$home" hx shade.frag
wait_for "the shader" 'sun\.color'

press /color Enter a x Escape
wait_for "a diagnostic" 'has no member .colorx.'

press miw d h d i .
wait_for "the members" 'direction +field.*color +field.*intensity +field'
press Tab Tab Escape
wait_for "a completed member" 'sun\.color \* amount.*NOR'

press /lambert Enter Space r
wait_for "the question for a name" 'rename-to:'
press C-u diffuse Enter
wait_for "a rename" 'amount = diffuse\(sun'
press ':buffer-next' Enter
wait_for "the same in the header" 'float diffuse\(Light'
