# shellcheck shell=sh
# The functions that the marks in a script call. Those that note something leave `$?` as it was.
set -eu
[ -z "${KUBELORE_UNTRACED-}" ] || set +xv
# Or else a trap would end with the function that sets it.
[ -z "${ZSH_VERSION-}" ] || setopt posix_traps

# Notes how the command of this number has ended.
_kubelore() {
  set -- "$1" "$?"
  [ "${_kubelore_pending-}" != "$1" ] || trap - EXIT
  [ -z "${KUBELORE_UNTRACED-}" ] || set +xv
  echo "$1 $2" >>"$KUBELORE_SCRIPT/codes" || :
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

# Notes a turn of the loop of this number.
_kubelore_turn() {
  set -- "$1" "$2" "$?"
  echo "$1 $2" >>"$KUBELORE_SCRIPT/codes" || :
  return "$3"
}

# Prints the name of a file's marked copy. Without one, the file must not use the cluster.
_kubelore_copy() {
  set +fx
  if [ -f "$2" ]; then
    for _kubelore_file in "$KUBELORE_SCRIPT"/*.sh; do
      if [ -f "$_kubelore_file.written" ] && [ "$(cat <"$2")" = "$(cat "$_kubelore_file.written")" ]; then
        printf %s "$_kubelore_file"
        return
      fi
    done
    if grep -Eq '^([^#]*[^#[:alnum:]_./-])?(kubectl|helm) ' <"$2"; then _kubelore_turn "$1" 1; fi
  fi
  printf %s "$2"
} 2>/dev/null

# Runs a command. If that is a client which fails, keeps its errors, wherever the script sends them.
_kubelore_listen() {
  { _kubelore_number=$1 && shift; } 2>/dev/null
  case ${1-} in
    *kubectl | *helm | jq | */jq | timeout | env | xargs | command | nice | nohup) _kubelore_keep_errors "$@" ;;
    *) "$@" ;;
  esac
}

# The same for an alias, which a shell expands after another that ends in a space.
_kubelore_at() {
  set -- "$1" "$?"
  _kubelore_site=$1
  return "$2"
}
_kubelore_aliased() { _kubelore_listen "$_kubelore_site" "$@"; }
alias _kubelore_aliased='_kubelore_listen "$_kubelore_site" '

_kubelore_keep_errors() (
  { set +x; } 2>/dev/null
  _kubelore_code=0
  { _kubelore_said=$("$@" 2>&1 >&9 9>&-) || _kubelore_code=$?; } 9>&1
  if [ "$_kubelore_code" != 0 ]; then
    printf '%s\n' "$_kubelore_said" >"$KUBELORE_SCRIPT/stderr-$_kubelore_number"
    echo "$_kubelore_number $_kubelore_code" >>"$KUBELORE_SCRIPT/codes"
  fi
  [ -z "$_kubelore_said" ] || printf '%s\n' "$_kubelore_said" >&2
  exit "$_kubelore_code"
)
