# shellcheck shell=sh
# In a container the notes go out with the errors, from which kubelore takes them.
exec 7>&2
_kubelore_note() { printf 'kubelore-note: %s\n' "$1" >&7 || :; }
