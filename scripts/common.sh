# shellcheck shell=bash
# Messages and locks for the other scripts, which all run on bash 3.2. The caller sets root to the checkout.

# Everything that the scripts build or install. It can be deleted whenever no Weir runs from this checkout.
# shellcheck disable=SC2034 # The other scripts read it.
state="${root:?}/.weir"

say() {
  printf 'weir: %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# lock MODE FD: locks the file that is open as FD. MODE is shared, exclusive or try (exclusive, without waiting).
# The kernel drops the lock when the last process with that descriptor ends, so kill -9 leaves no stale lock.
lock() {
  local flag operation
  case $1 in
    shared) flag=-s operation=LOCK_SH ;;
    exclusive) flag=-x operation=LOCK_EX ;;
    try) flag=-n operation='LOCK_EX | LOCK_NB' ;;
  esac
  if has flock; then
    flock "$flag" "$2"
  elif has perl; then # macOS has no flock command.
    perl -MFcntl=:flock -e "open(F, '>>&=', $2) && flock(F, $operation) or exit 1"
  else
    die "Neither flock nor perl is on PATH. Install one of them."
  fi
}

# take_turn FD WHAT: locks FD exclusively, and says so if that means waiting.
take_turn() {
  if ! lock try "$1"; then
    say "Waiting for another process that is $2"
    lock exclusive "$1"
  fi
}
