#!/bin/sh
# Whatever a file, an owner or a program is called, cmark-gfm finds only text in check's Markdown.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need cmark-gfm

# The HTML, less the invisible space that parts a mention.
render() {
    cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e footnotes out |
        sed "s/$(printf '\342\200\213')//g" >html
}

tags() {
    grep -o '<[^ >]*' html | grep -v -x -e '<code' -e '</code' | tr -d '\n'
}

# comment_on NAME: the name is the file's, an owner's and the program's, and that of a missing file.
comment_on() {
    mkdir -p -- "$(dirname -- "$1")"
    NAME=$1 awk '/^cmd:/ { $0 = "cmd: " ENVIRON["NAME"] }
        /^ n.* render_report / { $0 = " " $1 " " $2 " 0x1: f (" ENVIRON["NAME"] ":1)" } 1' \
        "$SAMPLES/cache.massif" >"$1"
    run check --markdown --baseline=baseline --max-total=1 -- "$1" "$1.missing"
    render
}

{ cat "$SAMPLES/cache.massif" && echo 'Sent from my phone'; } >baseline
comment_on plain
wanted=$(tags)
equal "the tables" "$(grep -c '<table>' html)" 2
equal "the error and the warning" "$(grep -c '<li>' html)" 2
while IFS= read -r name; do
    comment_on "$name"
    equal "the tags for '$name'" "$(tags)" "$wanted"
    shown=$(printf '%s' "$name" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g')
    holds html "<p>$shown, total: owners that rose"
    holds html "$shown.missing: cannot open"
    sed 's/<code>//g; s/<\/code>//g' html >cells
    holds cells "<td>$shown</td>"
done <<'NAMES'
www.example.com.massif
a|b https://example.com/login
a|(WWW.example.com) ftp://example.com/x
a|me@example.com mailto:me@example.com @team
1. run
12) run
- run
+ run
* [x] run
# run
> run
a<b>c</b><!--
<http://example.com/x>
a|[b](c) ![d](e) [^1]
a|*b* _c_ ~~d~~ **e**
```
a`b`c
~~~
a\|b\
a|&amp; &#64;
NAMES

comment_on '     run'
equal "the tags for an indented name" "$(tags)" "$wanted"
run check --markdown --max-total=1 "$PWD/plain"
equal "the lines that GitLab would take for commands" "$(grep -c '^/' out)" 0
finish
