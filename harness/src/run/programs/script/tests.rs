//! Real shells, with a stand-in for kubectl.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use super::*;
use crate::host::process::Exec;
use crate::host::program::Program;
use crate::run::programs::usage;

const KUBECTL: &str = r#"#!/bin/sh
case $0 in *jq) exec cat ;; esac
case "$*" in
  exec\ web*--\ * | run\ web*--\ *) while [ "$1" != -- ]; do shift; done; shift; exec env -i PATH="$PATH" "$@" ;;
  *missing*) echo 'Error from server (NotFound): pods "missing" not found' >&2; exit 1 ;;
  *--as=*) echo 'Error from server (Forbidden): pods is forbidden' >&2; exit 1 ;;
  *--typo*) echo 'error: unknown flag: --typo' >&2; exit 1 ;;
  *odd*) echo 'error: no template given' >&2; exit 1 ;;
  wait*) exec sleep 600 ;;
  *variable*) echo "$A" ;;
  *away*) echo 'Unable to connect to the server' >&2; exit 1 ;;
  *can-i*) echo no; exit 1 ;;
  *endless*) exec yes ready ;;
  *late*) [ -f seen ] || { : >seen; exit 1; }; echo ready ;;
  *-f\ -*) cat ;;
  *) echo ready ;;
esac
"#;

/// A shell passes each of these under `set -e`.
const FALSE: &[&str] = &[
    "kubectl get missing | cat",
    "echo | kubectl get missing | cat",
    "kubectl get missing 2>&1 | grep -q missing",
    "kubectl get web | grep gone | head -1",
    "{ kubectl get missing; echo; } | cat",
    "{ kubectl get missing || exit 1; } | cat",
    "kubectl get web | while read -r _; do exit 3; done | cat",
    "! kubectl get web\necho gone",
    "! kubectl get web | grep -q ready\necho gone",
    "! kubectl get missing | grep -q ready",
    "! kubectl get --typo 2>/dev/null",
    "! kubectl exec missing -- test -f a",
    "kubectl get missing && echo found\necho done",
    "true && test a = b && echo same; echo done",
    "for name in missing web; do kubectl get $name && echo found; done",
    "for name in missing web; do if kubectl logs $name | grep -q bad; then exit 1; fi; done",
    "test -z \"$(kubectl get missing)\"",
    "test -z \"`kubectl get missing`\"",
    "test -z \"$(kubectl get missing)\" || exit 1",
    "test -z \"${none:-$(kubectl get missing)}\"",
    "echo $(( $(kubectl get missing | wc -l) + 1 ))",
    "export a=$(kubectl get missing)",
    "a=$(kubectl get missing) b=$(true)",
    "a=$(kubectl get missing; echo)",
    "a=$(kubectl logs missing | grep -c bad || true); test $a = 0",
    "case $(kubectl get missing) in bad) exit 1;; esac",
    "for pod in $(kubectl get missing); do exit 1; done",
    "cat <<EOF\n$(kubectl get missing)\nEOF",
    "while read -r _; do exit 1; done <<EOF\n$(kubectl get missing)\nEOF",
    "if [ \"$(kubectl get missing)\" = bad ]; then exit 1; fi",
    "if kubectl logs missing | grep -q bad; then exit 1; fi",
    "if kubectl get --typo >/dev/null 2>&1; then exit 1; fi",
    "if a=$(kubectl get --typo 2>&1); then exit 1; fi",
    "if a=$(kubectl get missing; echo); then exit 1; fi",
    "k() { kubectl \"$@\"; }; a=$(k get --typo) || a=none",
    "if env A=b kubectl get --typo; then exit 1; fi",
    "k=kubectl; ! $k get --typo",
    "! sh -c 'kubectl get missing; false'",
    "kubectl get missing & job=$!; wait",
    "if kubectl get away 2>/dev/null; then exit 1; fi",
    "if [ '' -gt 3 ]; then exit 1; fi",
    "if grep -q bad no-file; then exit 1; fi",
    "while kubectl get missing | grep -q ready; do sleep 1; done",
    "if no-such-program 2>/dev/null; then exit 1; fi",
    "no-such-program 2>/dev/null || true",
    "echo $UNSET",
    "test -z \"$(echo $UNSET)\"",
    "echo $UNSET | cat",
    "get() { kubectl get missing; }; get | cat",
    "get() { kubectl get missing; }; test -z \"$(get)\"",
    "check() { kubectl get missing; echo; }; check || exit 1",
    "(kubectl get missing; echo) || exit 1",
    "kubectl get missing & wait",
    "kubectl get missing &>/dev/null; echo",
    "trap 'exit 0' EXIT; kubectl get missing",
    "sh -c 'kubectl get missing; echo'",
    "env A=b sh -c 'kubectl get missing | cat'",
    "name=missing; sh -c \"kubectl get $name | cat\"",
    "sh <<'EOF'\nkubectl get missing | cat\nEOF",
    "name=missing; sh <<EOF\nkubectl get $name | cat\nEOF",
    "eval 'kubectl get missing | cat'",
    "get() { kubectl get $1 | sort; }; get missing; get web",
    "retry() { until \"$@\"; do :; done; }; get() { kubectl get $1 | cat; }; retry get missing; retry get web",
    "for n in web missing; do for _ in 1 2; do true && break; done; ! kubectl get $n; done",
    "for n in missing web; do kubectl get $n | cat; [ $n = web ] && break; done",
    "for _ in 1 2; do kubectl get missing && break; sleep 0; done",
    "for _ in 1 2; do if kubectl get missing; then exit 0; fi; done; echo late",
    "n=0; while [ $n -lt 2 ]; do kubectl get missing && break; n=$((n + 1)); done",
    "n=0; until kubectl get missing; do n=$((n + 1)); [ $n -gt 1 ] && break; done",
    "kubectl get missing && exit 0; echo no",
    "# kill\nkubectl get missing & kubectl get web & wait",
    "sleep 60 & job=$!; kubectl get missing & kubectl get web; kill $job; wait",
    "kubectl get missing & a=$!; kubectl get web & wait $a $!",
    "{ kubectl get missing & } | cat",
    "kubectl get missing >/dev/null 2>&1 &",
    "! LC_ALL=C kubectl get --typo",
    "! 2>/dev/null command kubectl get --typo",
    "! kubectl get odd",
    ". ./lib.sh; absent web",
    "here=$PWD; cd /; . \"$here/lib.sh\"; absent web",
    "sh -c \". ./lib.sh; absent web\"",
    "echo 'kubectl get missing | cat' >made; . ./made",
    "a=$(kubectl get web); [ \"$a\" = gone ] && echo gone; echo",
    "a=0\nif kubectl get missing; then a=1; fi\n[ $a = 1 ] && echo found; echo",
    "[ \"${GIVEN-}\" = 1 ] && echo same; echo",
    "kubectl logs missing 2>&1 | grep -q 'not found'",
    "! kubectl get missing 2>&1 | grep -q Forbidden",
    "echo missing | xargs -I{} sh -c 'kubectl get {}; echo'",
    "end() { exit 0; }; trap end EXIT INT TERM; kubectl get missing || exit 1",
    "start() { trap -- 'exit 0' 2 0; }; start; kubectl get missing || exit 1",
    "ok() { echo PASS; return 0; }; kubectl get missing && ok; echo",
    "ok() { echo PASS; return; }; pass() { ok; }; kubectl get missing && pass; echo",
    "while :; do kubectl get missing && break; now=$(date +%s); if [ $now -gt 1 ]; then break; fi; done",
    "n=0; while [ $n -lt 2 ]; do kubectl get missing && break; n=`expr $n + 1`; done",
    "timeout 0.1 sh -c 'exec sleep 60' rollout status -w -f a | head -5",
    "kubectl logs missing & kubectl get web & wait $! || exit 1; wait",
    "kubectl logs missing & a=$!; kubectl get web & wait $! || exit 1; wait",
    "kubectl logs missing & kubectl get missing & wait $! || echo failed; wait",
    r#"sh -c "kubectl get missing -o \"{.a}\" | sort""#,
    r#"sh -c "test -z \"\$(kubectl get missing)\"""#,
    r#"sh -c "kubectl get $(echo "missing") `echo a` $((1 + 1)) | sort""#,
    "sh <<EOF\na=missing\nkubectl get \\\n \\$a | cat\nEOF",
    "cat <<'EOF' | sh\nkubectl get missing\necho\nEOF",
    "echo 'kubectl get missing; echo' | env A=b sh -s a",
    "kubectl get missing && echo ok\ntrap 'echo \"with $?\"' EXIT",
    "kubectl get missing && echo ok\nlast() { echo $?; }",
    "kubectl get missing && echo ok\nfalse || echo $?",
    "kubectl get missing &\njob=$!\ntrap 'kill $job 2>/dev/null || true' EXIT\nwait",
    "kubectl get missing &\njob=$!\nend() {\n kill $job || true\n}\ntrap end EXIT\nwait",
    "n=0; while :; do n=$((n+1)); if kubectl get missing; then break; elif [ $n -ge 2 ]; then break; fi; done",
    "n=0; while :; do if kubectl get missing; then break; else n=$((n+1)); [ $n -lt 2 ] || break; fi; done",
    "n=0; while :; do kubectl get missing && break; n=$((n+1)); if [ $n -ge 2 ]; then echo; exit; fi; done",
    "n=0; until kubectl get missing || [ $n -ge 2 ]; do n=$((n+1)); done",
    "n=0; while [ $n -lt 2 ] && ! kubectl get missing; do n=$((n+1)); done",
    "alias k=kubectl\n! k get --typo",
    "alias k='kubectl get'\nif k odd 2>/dev/null; then exit 1; fi",
    // Texts that are known only once the script runs.
    "echo 'kubectl get missing | cat' | sh",
    "echo 'kubectl get missing | cat' >made; sh <made",
    "text='kubectl get missing | cat'; sh -c \"$text\"",
    "text='kubectl get missing | cat'; eval $text",
    "try() { \"$@\"; }; try timeout -s KILL 60 sh -c 'kubectl get missing | cat'",
    "echo missing | xargs -I % sh -c 'kubectl get % | cat'",
    "env -i PATH=\"$PATH\" sh -c 'sh -c \"kubectl get missing | cat\"'",
    "shell=sh; $shell -c 'kubectl get missing | cat'",
    r"test -z `kubectl get missing \$a`",
    "(trap 'exit 0' EXIT; kubectl get missing)",
    // Containers.
    "kubectl exec web -- sh -c 'test -f none; echo'",
    "kubectl exec web -- sh -c 'false | cat' 2>/dev/null",
    "kubectl exec web -- sh -c '{ test -z \"$(false)\"; } 2>/dev/null'",
    "kubectl exec web -- sh -c 'for n in 1 2; do test -f none && break; done; echo'",
    "kubectl exec web -- sh -c 'false & wait'",
    "kubectl exec web -- sh -c 'sh -c \"false; true\"'",
    "k() { kubectl \"$@\"; }; k exec web -- sh -c 'false; true'",
    "inside() { timeout 60 kubectl exec web -- \"$@\"; }; inside sh -c 'false; true'",
    "kubectl exec web -i -- sh <<EOF\nfalse\ntrue\nEOF",
    "echo true | kubectl exec web -- sh",
    "kubectl run web -i --restart=Never -- sh -c 'false; true'",
    "kubectl run web -i --restart=Never -- sh -c 'ls none 2>&1 | grep none'",
    "kubectl run web -i -- true",
    "kubectl exec web -- sh -c 'echo a >/none/a; sync'",
    "kubectl exec web -- sh -c 'ls none 2>&1 | grep none'",
    "kubectl exec web -- chrt -o 0 sh -c 'false; true'",
    "! kubectl exec web -- ls --typo",
    "! kubectl exec web -- grep -qs a none",
    "kubectl exec web -- sh -c 'cd /; ! timeout --typo 1 true 2>/dev/null'",
    "kubectl exec web -- sh -c '[ -n \"$MODE\" ] && echo set; echo'",
    "kubectl exec web -- find . -name lib.sh -exec grep -q gone {} \\;",
    "kubectl exec web -- sh -c ls none",
    "! kubectl exec web -- sh -c 'echo a >/none/a'",
    // Checks that check nothing.
    "! kubectl get pods web missing -o name",
    "while kubectl get pod web --as=nobody 2>/dev/null; do sleep 1; done",
    "ok=true; echo a | while read -r _; do ok=false; done; $ok",
    "bad=0; { false || bad=1; } & wait; exit $bad",
    "printf 'null\\n1\\n' | jq -e .",
    "check() { echo false | jq 'a == b'; }; check",
    "if false; then set +e; fi; kubectl get missing && echo; echo",
    "for n in 1 2; do last=$n; if kubectl get missing; then break; fi; done; echo $last",
    "for _ in 1 2; do if false; then exit 1; fi; kubectl get missing || sleep 0; done",
    "a=false; [ \"$a\" ]",
    "[ a = b -o c ]",
    "kubectl get missing && echo yes\necho \"code $?\"",
    "a=; b=; [ $a != $b ]",
    "bad=0; kubectl get web | while read -r line; do [ $line = gone ] || bad=1; done; exit $bad",
    "bad=0\ncheck() { [ a = b ] || bad=$((bad + 1)); }\ncheck | cat\n[ $bad = 0 ]",
    "printf 'a\\nb' | while read -r line; do [ $line = a ]; done",
    "for pod in $(kubectl get web | sed d); do case $pod in a) ;; *) exit 1;; esac; done",
    "kubectl get web | sed d | xargs -I{} kubectl exec web -- true",
    "echo false | jq 'a == b'",
    "printf 'false\\ntrue\\n' | jq -e . >/dev/null",
    "last() { [ \"$(kubectl get web)\" = gone ] && echo gone; echo; }\ntrap last EXIT",
    "n=0; until kubectl get missing; do n=$(awk \"BEGIN{print $n+1}\"); [ $n -ge 3 ] && break; done",
    "[ -n $(true) ]",
    "a=; test -n $a",
    "a=b; [ \"$a\"=c ]",
    "[ 1 > 2 ]",
    "find . -name lib.sh -exec kubectl get missing {} \\;",
    "printf 'a\\nb\\n' | while read -r name; do kubectl exec web -i -- true; done",
    "for pod in $(kubectl get web | sed d); do kubectl get $pod | grep -q ready; done",
    "pods=$(kubectl get web | sed d); echo -n \"$pods\" | while read -r pod; do test $pod = a; done",
    "all() { kubectl get web; sleep 0.1; kubectl get web; kubectl get missing; }; all | grep -q ready",
    "check() { kubectl get missing | sort; }; step() { \"$@\"; }; check || true; step check",
    "kubectl get missing && exit 0; echo no; kubectl get web",
    "NAMESPACE=${NAMESPACE-a}\n[ $NAMESPACE = b ] && echo same; echo",
    // Jobs.
    "kubectl port-forward missing & while jobs >list && grep -q Running list; do sleep 0.01; done",
    "kubectl wait &",
    "(sleep 600; false) &",
    "kubectl wait &\njob=$!\ntrap 'kill $job' EXIT",
    "k() { kubectl \"$@\"; }; k wait & kill $!",
    "kubectl port-forward missing & job=$!; while kill -0 $job; do sleep 0.01; done; kill $job || true",
    "kubectl get --typo 2>/dev/null & ! wait $!",
    // Loops.
    "for _ in 1 2; do kubectl get missing || sleep 0; done",
    "n=0; while [ $n -lt 2 ]; do if kubectl get missing; then n=2; else sleep 0; n=$((n+1)); fi; done",
    "n=missing; clean() { test -z \"$(kubectl get $n | sed d)\"; }; until kubectl get late; do clean; done",
    "until kubectl get late; do test -z \"$(kubectl get missing)\"; done",
    "n=; while [ \"$n\" -lt 2 ]; do n=$((n+1)); exit 1; done",
    "for n in 1 2; do echo try $n; kubectl get missing && break; done",
    "for n in missing missing-too; do kubectl get $n && break; done",
    "for n in 1 2; do kubectl get missing && break; case $n in 2) break;; esac; done",
    "n=0; until [ \"$(kubectl get web)\" = gone -o $n -ge 2 ]; do n=$((n+1)); done",
    "end=no; n=0; until [ $end = yes ]; do kubectl get missing && end=yes; n=$((n+1)); [ $n = 2 ] && end=yes; done",
    "now() { date +%s; }; while :; do kubectl get missing && break; [ $(now) -gt 1 ] && break; done",
    "late() { [ $n -ge 2 ]; }; n=0; until kubectl get missing; do n=$((n+1)); late && break; done",
    "n=0; until kubectl get missing; do n=$((n+1)); if [ $n = 2 ]; then kubectl get web || echo; break; fi; done",
    "pass() { exit 0; }; for _ in 1 2; do kubectl get missing && pass; done",
    "for _ in 1 2; do for n in a b; do kubectl get missing && break 2; done; done",
    "kubectl get web | while read -r line; do [ $line = gone ] && break; done",
];

/// Each with what it prints.
const TRUE: &[(&str, &str)] = &[
    ("kubectl get endless | grep -q ready", ""),
    ("kubectl get endless | cat | head -1", "ready"),
    ("get() { kubectl get endless; }; get | head -1", "ready"),
    ("kubectl get web | grep bad | wc -l | tr -d ' '", "0"),
    ("test -z \"$(true; kubectl get web | grep bad)\"", ""),
    ("test \"$(kubectl auth can-i get pods)\" = no", ""),
    ("! kubectl get missing\n! kubectl get web | grep -q bad\necho gone", "gone"),
    ("if kubectl get missing; then exit 1; elif kubectl get web; then :; fi", "ready"),
    ("kubectl get missing || echo none", "none"),
    ("kubectl get missing && echo yes || echo no", "no"),
    ("kubectl get missing | cat || true", ""),
    ("{ kubectl get missing 2>&1 || true; } | grep -c NotFound", "1"),
    ("a=$(kubectl get missing) || a=none; echo $a", "none"),
    ("kubectl get missing && exit 1\nkubectl get missing && { echo bad; exit 1; }\necho", ""),
    ("die() { echo $1; exit 1; }; kubectl get missing && die bad; [ a = b ] && a=1; echo", ""),
    ("set +e; kubectl get missing; echo $?; set -e", "1"),
    ("kubectl get missing || echo \"$(echo $?)\" | cat", "1"),
    ("clear() { kubectl delete missing; echo on; }; clear || true", "on"),
    ("until kubectl logs late | grep -q ready; do :; done", ""),
    ("up() { [ \"$(kubectl get late)\" = ready ]; }; until up; do :; done", ""),
    ("for _ in 1 2; do kubectl logs late | grep -q ready && break; done", ""),
    ("try() { \"$@\" || echo no; }; f() { a=b; }; try f; try false; echo $a", "no\nb"),
    ("command -v no-such-program || echo none", "none"),
    ("sleep 60 & kill $!; wait $! || echo ended", "ended"),
    ("trap 'echo last' EXIT; (trap 'echo inner' EXIT; echo a) | cat", "a\ninner\nlast"),
    ("cat <<-'EOF' | kubectl apply -f -\n\t$(it's) é\n\tEOF\necho b # it's | (", "$(it's) é\nb"),
    ("a=$(cat <<EOF\n\"$(echo a)\"\nEOF\n); echo \"$(cat <<EOF | cat\n$a\nEOF\n)\"", "\"a\""),
    ("case a in\n(b|a) echo \"${none:-\"it's\"}\" \\\n $((1 + (2)));;\n*) ;;\nesac", "it's 3"),
    ("set -- a b; shift; for word do echo $word $# ${#word}; done", "b 1 1"),
    ("sh -c 'echo $1 | cat' sh a; sh -c \"echo 'b' | cat\"", "a\nb"),
    ("sh <<-EOF\n\techo a | cat\n\tEOF\neval 'b=c'; echo $b", "a\nc"),
    ("last() { echo $?; }; trap last EXIT; (trap : EXIT; false) || true", "0"),
    ("V=0\n[ \"$V\" = 1 ] && echo verbose\n[ -n \"${DEBUG_IT:-}\" ] && set -x\necho a", "a"),
    ("kubectl get missing 2>&1 | grep -q NotFound", ""),
    ("if A=b kubectl get variable; then echo \"${A-}\" >/dev/null; fi", "b"),
    (". ./lib.sh; absent missing; kubectl get missing && die; echo a", "absent\na"),
    ("echo a=b >made; . ./made; echo $a", "b"),
    ("retry() { until \"$@\"; do :; done; }; up() { kubectl get late | grep -q ready; }; retry up", ""),
    ("up() { for _ in 1 2; do kubectl get missing && return; done; return 1; }; up || echo no", "no"),
    ("for _ in 1 2; do kubectl get missing && break; done || true", ""),
    ("bad=no; for n in a b; do [ $n = c ] && { bad=$n; break; }; done; echo $bad", "no"),
    ("for _ in 1 2; do kubectl get late || sleep 0; done", "ready"),
    ("for n in 1 2 3; do kubectl get late && break; [ $((n % 2)) = 0 ] && echo still; done", "ready"),
    ("dump() { code=$?; [ $code != 0 ] && echo bad; exit $code; }\ntrap dump EXIT", ""),
    ("for pod in $(kubectl get web); do [ -n $pod ]; done; for bad in $(true); do exit 1; done", ""),
    ("both() { kubectl get web; kubectl get web; }; both | head -1", "ready"),
    ("kubectl get missing >/dev/null 2>&1 && kubectl delete web; echo a", "a"),
    ("is() { echo false | jq 'a == b'; }; a=$(is); echo $a", "false"),
    ("for _ in 1 2; do if kubectl get missing; then exit 1; else sleep 0; fi; done", ""),
    ("! kubectl get pod web --as=nobody; ! kubectl get -n a pod missing -o name; echo", ""),
    ("kubectl exec web -- sh -c 'false; echo $?' | grep 1", "1"),
    ("kubectl auth can-i get pods | grep no", "no"),
    ("for n in 1 2; do echo $n; [ $n -lt 2 ] && sleep 0; done; :", "1\n2"),
    ("bad=0; echo a | while read -r line; do [ $line = a ] || bad=1; done; exit $bad", ""),
    ("echo a | { n=0; while read -r _; do n=$((n + 1)); done; [ $n = 1 ]; }; n=2; [ $n = 2 ]", ""),
    ("echo true | jq -e .; a=$(echo false | jq 'a == b'); echo $a", "true\nfalse"),
    ("echo a | xargs -I{} kubectl exec web -- echo {}", "a"),
    ("for n in a b; do kubectl get $n || exit; done", "ready\nready"),
    ("for n in 1 2; do if kubectl get missing; then exit 1; fi; sleep 0; done", ""),
    ("for _ in 1 2; do for n in missing late; do kubectl get $n && break 2; done; done", "ready"),
    ("a=; n=0; while [ \"$a\" != ready -a $n -lt 3 ]; do a=$(kubectl get late || :); n=$((n+1)); done", ""),
    ("ok=false; until $ok; do if kubectl get late; then ok=true; fi; done", "ready"),
    ("for _ in 1 2 3; do case $(kubectl get late || :) in ready) break;; *) sleep 0;; esac; done", ""),
    ("try() { until eval \"$1\"; do :; done; }; try 'kubectl get late | grep -q ready'", ""),
    ("timeout 60 sh -c 'until kubectl get late | grep -q ready; do :; done'", ""),
    ("printf 'echo a | cat\\necho b' | sh; echo c | xargs -I{} sh -c 'echo {} | cat'", "a\nb\nc"),
    ("kubectl exec web -- sh -c 'echo a | cat; echo ${UNSET}b >&2; ! false' 2>&1 | sort", "a\nb"),
    ("kubectl exec web -- sh -c 'false; echo a' || true", "a"),
    ("! kubectl exec web -- sh -c 'cd /; test -f none'", ""),
    ("a=$(kubectl exec web -- sh -c 'sleep 600 >/dev/null 2>&1 & echo $!'); kill $a", ""),
    ("a=$(kubectl exec web -- sh -c 'f() { sh -c : ; }; f; echo a'); echo $a", "a"),
    ("kubectl run web --attach --restart=Never -- sh -c 'sleep 0; echo a | grep a && echo b'", "a\nb"),
    ("kubectl logs -f endless >/dev/null & sleep 600 &", ""),
    ("kubectl wait || true &", ""),
    ("while :; do kubectl get web; sleep 1; done >/dev/null & (kubectl get web & wait); kill $!", "ready"),
    (
        "for n in a b; do kubectl get $n & all=\"${all-} $!\"; done; for job in $all; do wait $job; done",
        "ready\nready",
    ),
    ("n=0; while [ $n -lt 3 ]; do kubectl get late && break; n=$((n + 1)); done", "ready"),
    ("kubectl get missing & wait $! || echo failed", "failed"),
    ("end() { echo end; exit 0; }; trap end EXIT INT TERM; echo a", "a\nend"),
    ("trap '' EXIT TERM; kill $$; echo on", "on"),
    ("fail() { echo bad; return 1; }; kubectl get missing && fail; echo a", "a"),
    ("while :; do a=$(kubectl get late || :); a=${a:-none}; [ $a = ready ] && break; done", ""),
    ("timeout 0.1 sh -c 'exec sleep 60' logs -f | head -5", ""),
    ("kubectl logs missing & a=$!; kubectl get web & wait $!; wait $a || echo failed", "ready\nfailed"),
    (r#"a=é; sh -c "b=\"$a | c;\"; printf '%s\n' \"\$(echo \"\$b\")\" \\\\ | cat""#, "é | c;\n\\"),
    ("sh <<EOF\na='\"'\necho \\\n \"\\$a\" \\\" | cat\nEOF", "\" \""),
    ("for _ in 1 2; do eval \"kubectl get web && break\"; done", "ready"),
    (r#"sh -c "echo $( echo "a" | cat; )`echo b` $((1 + 1)) | cat""#, "ab 2"),
    ("echo 'echo $1' | sh -s a; command -v sh >/dev/null", "a"),
    ("kubectl get missing && echo yes\nif [ $? -ne 0 ]; then echo no; fi", "no"),
    ("kubectl get missing && echo yes\na=\"it's; $?\"; echo $a", "it's; 1"),
    ("stop() { kill $job; }\nsleep 600 &\njob=$!\nstop\nwait", ""),
    ("n=0; until kubectl get late || [ $n -ge 3 ]; do n=$((n+1)); done", "ready"),
    ("n=0; while ! kubectl get late && [ $n -lt 3 ]; do n=$((n+1)); done", "ready"),
    (
        "n=0; while :; do n=$((n+1)); if [ $n -gt 3 ]; then exit 1; elif kubectl get late; then exit; fi; done",
        "ready",
    ),
    ("exec 2>&1; set -x; echo a", "+ echo a\na"),
];

const FALSE_IN_BASH: &[&str] = &[
    "while read -r _; do exit 1; done < <(kubectl get missing)",
    "n=0; while [ $n -lt 2 ]; do kubectl get missing && break; let n=n+1; done",
    "n=0; while ((n < 2)); do kubectl get missing && break; ((n = 1 + n)); done",
    "[[ -z $(kubectl get missing) ]]",
    "[[ 10 < 9 ]]",
    "a=b; [[ $a == c || d ]]",
    "mapfile -t all < <(true); for pod in \"${all[@]}\"; do test $pod = a; done",
    "a=2; b=10; [[ $a > $b ]]",
    "all=($(kubectl get web | sed d)); for ((i = 0; i < ${#all[@]}; i++)); do test a = b; done",
    "trap 'exit 0' ERR; kubectl get missing",
    "a=; n=0; while [[ $a != gone && $n -lt 2 ]]; do a=$(kubectl get web); ((++n)); done",
    "source <(echo 'kubectl get missing | cat')",
    "pods=($(kubectl get missing) \"$(true)\")",
    "f() { local a=$(kubectl get missing); }; f",
    "grep -v bad <<< \"$(kubectl get missing)\"",
];

const TRUE_IN_BASH: &[(&str, &str)] = &[
    ("a=(b 'c d'); [[ ${a[1]} =~ ^(c|e) && 1 < 2 ]]; for ((i = 0; i < 1; i++)); do echo $'\\'' ; done", "'"),
    ("source lib.sh; basename \"$(own)\"", "lib.sh"),
    ("function f { echo a; }; f >file; echo $(<file); diff <(f) file; ((1 < 2))", "a"),
    ("shopt -s expand_aliases; alias k='kubectl get'\n! k missing; if k web; then :; fi", "ready"),
    ("echo 'echo a' | bash --norc", "a"),
    ("n=0; m=0; ((n++)); count() { ((m++)); }; count; echo $n $m; while ((n--)); do echo a; done", "1 1\na"),
    ("a=; n=0; while [[ $a != ready && $n -lt 3 ]]; do a=$(kubectl get late || :); ((++n)); done", ""),
    ("kubectl get missing | cat; echo ${PIPESTATUS[0]}", "1"),
];

/// Those that this machine has.
fn shells() -> Vec<Vec<&'static str>> {
    let all = [vec!["sh"], vec!["bash"], vec!["bash", "--posix"], vec!["busybox", "sh"]];
    all.into_iter().filter(|words| which::which(words[0]).is_ok()).collect()
}

async fn run(shell: &[&str], script: &str) -> Output {
    run_for(Expected::Success, shell, script).await
}

async fn run_for(expected: Expected, shell: &[&str], script: &str) -> Output {
    let dir = tempfile::tempdir().unwrap();
    let kubectl = dir.path().join("kubectl");
    // Linux refuses to run a file that a child of another thread still has open for writing.
    Exec::new("sh").args(["-c", r#"printf %s "$0" >"$1""#, KUBECTL]).arg(&kubectl).run().await.unwrap();
    std::fs::set_permissions(kubectl, PermissionsExt::from_mode(0o700)).unwrap();
    std::os::unix::fs::symlink("kubectl", dir.path().join("jq")).unwrap();
    let library =
        "absent() { ! kubectl get $1; echo absent; }\ndie() { exit 1; }\nown() { echo \"$BASH_SOURCE\"; }\n";
    std::fs::write(dir.path().join("lib.sh"), library).unwrap();
    let (folder, facts) = (dir.path().to_owned(), Facts { expected, ..Facts::default() });
    let found = Found { folder, env: vec!["GIVEN".into()], facts, ..Found::default() };
    let marked =
        Marked::of_script(script, found, dir.path()).unwrap_or_else(|error| panic!("{script}: {error}"));
    let path = format!("{}:{}", dir.path().display(), std::env::var("PATH").unwrap());
    let command = Exec::new(shell[0]).args(&shell[1..]).args(["-c", &marked.text]);
    let command = command.dir(dir.path()).env("PATH", path);
    let (output, _) = Program::start(&command, None).unwrap().finish(Duration::from_mins(5)).await.unwrap();
    marked.review(output, |line| line.starts_with("Unable")).unwrap()
}

#[tokio::test]
async fn no_failure_is_passed_over() {
    let mut wrong = Vec::new();
    for shell in shells() {
        for script in FALSE.iter().chain(FALSE_IN_BASH.iter().filter(|_| shell == ["bash"])) {
            let output = run(&shell, script).await;
            // An unset variable ends a subshell of bash 3.2 with 0, so only its words tell.
            let is_caught = output.failed()
                || (script.contains("UNSET") && usage::shell_complaint(&output.stderr).is_some());
            if !is_caught || output.stderr.to_lowercase().contains("syntax") {
                wrong.push(format!("{shell:?} {script:?}: {output:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_sound_script_does_what_it_would_without_marks() {
    let mut wrong = Vec::new();
    for shell in shells() {
        for (script, printed) in TRUE.iter().chain(TRUE_IN_BASH.iter().filter(|_| shell == ["bash"])) {
            let output = run(&shell, script).await;
            if (output.code(), output.stdout.trim()) != (Some(0), *printed) {
                wrong.push(format!("{shell:?} {script:?}: {output:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn the_failure_is_named_with_its_line() {
    let output = run(&["sh"], "echo\nsh -c 'exit 7' | cat").await;
    assert_eq!(output.code(), Some(7));
    assert!(output.stderr.starts_with("kubelore: `sh` in line 2 exited with 7"), "{output:?}");
    assert_eq!(run(&["sh"], "echo\ntest a = b").await.stderr, "kubelore: `test` in line 2 did not hold\n");
}

#[tokio::test]
async fn an_expected_failure_is_told_by_its_cause() {
    for shell in shells() {
        for (script, words, is_told) in [
            ("kubectl get --typo >/dev/null 2>&1", "unknown flag", true),
            ("kubectl get odd 2>/dev/null | cat", "no template", true),
            ("kubectl get missing 2>/dev/null", "NotFound", false),
            ("kubectl get missing || true; kubectl get away", "NotFound", false),
            ("kubectl get --typo 2>/dev/null || true; false", "unknown flag", false),
            ("kubectl get missing || true; kubectl get missing", "NotFound", true),
            ("cat none || true; false", "none", false),
            ("kubectl label missing\nkubectl get web", "before its last command", true),
            ("if kubectl get web; then echo not denied >&2; exit 1; fi", "no command was refused", true),
            ("echo to be denied >&2; kubectl get missing", "denied", false),
            ("kubectl get missing || { echo denied >&2; exit 1; }", "denied", true),
            ("echo | grep --typo 2>/dev/null", usage::NO_ANSWER, true),
        ] {
            let output = run_for(Expected::Failure, &shell, script).await;
            assert!(output.failed(), "{shell:?} {script}");
            assert_eq!(output.stderr.contains(words), is_told, "{shell:?} {script}: {output:?}");
        }
    }
}

#[test]
fn no_text_makes_marking_panic_or_moves_a_line() {
    let pieces = "$( ) ( ` ' \" \\ \n é a= | && ! & &> <<a a ; { } ${ (( [[ ]] if then fi # sh -c";
    let pieces: Vec<&str> = pieces.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let piece = |_| [pieces[random.usize(..pieces.len())], if random.bool() { " " } else { "" }].concat();
        let text: String = (0..6).map(piece).collect();
        let mut found =
            Found { facts: Facts { expected: Expected::Failure, ..Facts::default() }, ..Found::default() };
        if let Ok(marked) = marks::mark(&text, Origin::Shell, None, &mut found) {
            assert_eq!(marked.matches('\n').count(), text.matches('\n').count(), "{text:?}");
        }
    }
    assert!(marks::mark(&"$(".repeat(100_000), Origin::Shell, None, &mut Found::default()).is_err());
}
