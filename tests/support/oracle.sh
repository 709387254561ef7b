# shellcheck shell=sh
# Comparing with the installed ms_print. Source it after lib.sh.
need ms_print

# matches ARGUMENT...: both read the file, and print the same bytes.
matches() {
    check "ms_print $* succeeds" oracle "$@"
    succeeds "$@"
    same out wanted
}

# oracle ARGUMENT...: ms_print's report, in the file wanted. If ORACLE_CACHE names a folder, reports
# are kept there by their arguments and the content of the files among them.
oracle() {
    kept=
    [ -z "${ORACLE_CACHE:-}" ] || kept=$ORACLE_CACHE/$(for argument in "$@"; do
        printf '%s\0' "$argument"
        [ ! -f "$argument" ] || cat -- "$argument"
    done | sha1sum | cut -c 1-40)
    if [ -f "$kept" ]; then
        cat "$kept" >wanted
    else
        TMPDIR=. ms_print "$@" >wanted 2>/dev/null || return
        [ -z "$kept" ] || { cp wanted "$kept.$$" && mv "$kept.$$" "$kept"; }
    fi
}

# matches_widely FILE: over a spread of options.
matches_widely() {
    matches "$1"
    matches --threshold=0 --x=200 "$1" --y=7
    matches "$1" --threshold=12.5% --x=4 --y=4
    matches --threshold=100 --threshold=.01 --y=61 "$1"
}
