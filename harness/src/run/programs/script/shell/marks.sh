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
  case ${_kubelore_waits-}$2 in =*) ;; *) _kubelore_note "$1 $2" ;; esac
  return "$3"
}

# Runs the command of this number. If it fails, notes its errors, wherever the script sends them.
_kubelore_keep() (
  { set +x; } 2>/dev/null
  _kubelore_number=$1 _kubelore_code=0 && shift
  { _kubelore_said=$("$@" 2>&1 >&9 9>&-) || _kubelore_code=$?; } 9>&1
  if [ "$_kubelore_code" != 0 ]; then
    _kubelore_note "$_kubelore_number $_kubelore_code"
    _kubelore_note "$_kubelore_number said"
    printf '%s\n' "$_kubelore_said" | while IFS= read -r _kubelore_line; do
      _kubelore_note "$_kubelore_number said $_kubelore_line"
    done
  fi
  [ -z "$_kubelore_said" ] || printf '%s\n' "$_kubelore_said" >&2
  exit "$_kubelore_code"
)
