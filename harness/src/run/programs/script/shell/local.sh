# shellcheck shell=sh disable=SC2154
# What the marks need on this machine. kubelore sets `_kubelore_dir` and `_kubelore_clients`, and `_kubelore_order` and `_kubelore_self` for its helper.
set -eu
[ -z "$_kubelore_untraced" ] || set +xv
# Or else a trap would end with the function that sets it.
[ -z "${ZSH_VERSION-}" ] || setopt posix_traps

_kubelore_note() { printf '%s\n' "$1" >>"$_kubelore_dir/codes" || :; }

# Prints a text, or the name of a copy of a file, with marks.
_kubelore_mark() { env "$_kubelore_order" "$_kubelore_self" "$@"; } 2>/dev/null

# Runs the command of this number. With `e` it keeps the errors of a client that fails, wherever the script sends them.
# With `o` its words are open, and may turn out to hand a text to a shell.
_kubelore_run() {
  {
    _kubelore_number=$1 _kubelore_how=$2 _kubelore_with=_kubelore_plainly && shift 2
    case $_kubelore_how:${1-} in *e*:*) if _kubelore_is_client "${1-}"; then _kubelore_with=_kubelore_keep; fi ;; esac
    if _kubelore_may_hand_over "$@"; then set -- env "$_kubelore_order" "$_kubelore_self" run "$_kubelore_number" "$@"; fi
  } 2>/dev/null
  "$_kubelore_with" "$_kubelore_number" "$@"
}

_kubelore_may_hand_over() {
  case $_kubelore_how in *o*) ;; *) return 1 ;; esac
  for _kubelore_word; do
    case ${_kubelore_word##*/} in sh | bash | dash | ash | zsh | --) case $(command -v -- "$1") in */*) return 0 ;; esac ;; esac
  done
  return 1
}

# A function, or a program that leaves a daemon, cannot have its errors kept.
_kubelore_is_client() { case " $_kubelore_clients " in *" ${1##*/} "*) ;; *) return 1 ;; esac; }

_kubelore_plainly() {
  { shift; } 2>/dev/null
  "$@"
}

# The same for an alias, which a shell expands after another that ends in a space.
_kubelore_at() {
  set -- "$1" "$2" "$?"
  _kubelore_site=$1 _kubelore_how=$2
  return "$3"
}
_kubelore_aliased() { _kubelore_run "$_kubelore_site" "$_kubelore_how" "$@"; }
alias _kubelore_aliased='_kubelore_run "$_kubelore_site" "$_kubelore_how" '

# Runs a jq, and notes this number if that says "no".
_kubelore_answer() {
  _kubelore_number=$1 && shift
  _kubelore_printed=$("$@") || return
  [ -z "$_kubelore_printed" ] || printf '%s\n' "$_kubelore_printed"
  case " $* " in *' -e'* | *' -re '* | *' --exit-status '*) set -- null ;; *) set -- false ;; esac
  if printf '%s\n' "$_kubelore_printed" | grep -Fqx -e false -e '[]' -e "$1"; then _kubelore_note "$_kubelore_number 1"; fi
}

# Runs an xargs, and notes this number if that has no input.
_kubelore_items() {
  _kubelore_number=$1 && shift
  { grep '[^[:space:]]' || _kubelore_note "$_kubelore_number 1"; } | "$@"
}
