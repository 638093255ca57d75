# shellcheck shell=sh
# Follows each job from its `&` to the `wait` or the `kill` that ends it.

# Notes the start of the job of this number. A subshell inherits the list, so each job has its shell with it.
_kubelore_job() {
  eval "_kubelore_site_$!=$1 _kubelore_code_$!="
  _kubelore_jobs="${_kubelore_jobs-} $(exec /bin/sh -c 'echo $PPID'):$!"
  _kubelore_note "$1 start"
}

# Notes the end of the job of this process, once.
_kubelore_end() {
  case $1 in '' | *[!0-9]*) return 0 ;; esac
  eval "set -- $1 $2 \"\${_kubelore_site_$1-}\""
  [ -z "$3" ] || _kubelore_note "$3 $2"
  eval "_kubelore_site_$1="
}

# Sets `_kubelore_code` to that of a process, which a shell tells only once. Fails if a signal came first.
_kubelore_await() {
  eval "_kubelore_code=\${_kubelore_code_$1-}"
  [ -z "$_kubelore_code" ] || return 0
  _kubelore_code=0
  command wait "$1" || _kubelore_code=$?
  if [ "$_kubelore_code" -gt 128 ] && command kill -0 "$1"; then return 1; fi
  eval "_kubelore_code_$1=$_kubelore_code"
}

# Sets `_kubelore_own` to the processes of this shell's jobs.
_kubelore_list() {
  _kubelore_own='' _kubelore_shell=$(exec /bin/sh -c 'echo $PPID')
  eval "set -- ${_kubelore_jobs-}"
  for _kubelore_one; do
    [ "${_kubelore_one%:*}" != "$_kubelore_shell" ] || _kubelore_own="$_kubelore_own ${_kubelore_one#*:}"
  done
}

# The shell's own tells only of the last job that it is given, and of none if it is given none.
wait() {
  case "$*" in
    '') _kubelore_list && eval "set -- $_kubelore_own ''" ;;
    *[-%]*) command wait "$@" && return 0 || return ;;
  esac
  while [ -n "$1" ]; do
    _kubelore_await "$1" || return "$_kubelore_code"
    [ $# != 1 ] || { _kubelore_end "$1" told && return "$_kubelore_code"; }
    _kubelore_end "$1" "$_kubelore_code"
    shift
  done
  command wait
} 2>/dev/null

kill() {
  { _kubelore_stop "$@"; } 2>/dev/null
  command kill "$@"
}

# Notes the jobs that these arguments of `kill` are about to stop, and the codes of those that have ended.
_kubelore_stop() {
  _kubelore_list
  for _kubelore_one; do
    case $_kubelore_one in -0 | -l) return 0 ;; %*) eval "set -- $_kubelore_own" ;; esac
  done
  for _kubelore_one; do
    case "$_kubelore_own " in *" $_kubelore_one "*) ;; *) continue ;; esac
    if command kill -0 "$_kubelore_one"; then
      _kubelore_end "$_kubelore_one" killed
    elif _kubelore_await "$_kubelore_one"; then
      _kubelore_end "$_kubelore_one" "$_kubelore_code"
    fi
  done
}
