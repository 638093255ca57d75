# shellcheck shell=sh
# The functions that the marks in any script call. Each leaves `$?` as it was.

# Notes how the command of this number has ended. Success tells something only once a loop waits.
_kubelore() {
  set -- "$1" "$?"
  [ "${_kubelore_pending-}" != "$1" ] || trap - EXIT
  [ -z "${_kubelore_untraced-}" ] || set +xv
  [ "$2${_kubelore_waits-}" = 0 ] || _kubelore_note "$1 $2"
  return "$2"
}

# Notes it even if it ends its subshell.
_kubelore_begin() {
  set -- "$1" "$?"
  _kubelore_pending=$1
  # shellcheck disable=SC2064
  trap "{ _kubelore $1; } 2>/dev/null" EXIT
  return "$2"
}

# Notes a turn of the loop, or a branch of the `case`, of this number.
_kubelore_turn() {
  set -- "$1" "$2" "$?"
  [ "$2" != try ] || _kubelore_waits=y
  [ -z "${_kubelore_waits-}" ] || _kubelore_note "$1 $2"
  return "$3"
}
