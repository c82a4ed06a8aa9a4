# Sourced to run one command beside a script's own, since many steps keep only one core busy.
aside_log=$(mktemp)
aside_group=

start_aside() {
  setsid bash -c "$1" >"$aside_log" 2>&1 </dev/null &
  aside_group=$!
}

# Waits for the command, prints its output, and fails if it has failed.
finish_aside() {
  local status=0
  wait "$aside_group" || status=$?
  aside_group=
  cat "$aside_log"
  return "$status"
}

# For the end of the script, which may come early.
stop_aside() {
  [[ -z $aside_group ]] || kill -- "-$aside_group" 2>/dev/null || true
  rm -f "$aside_log"
}
