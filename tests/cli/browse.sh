#!/bin/sh
# browse, in a real terminal. tests/unit/test_browser.c has what each key does.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
cp "$SAMPLES/cache.c" "$SAMPLES/cache.massif" "$SAMPLES/cache-fixed.massif" .
fails 1 "'msprint top', 'growth', 'calls' and 'annotate'" browse cache.massif
if ! has CURSES; then
    holds err 'built without full-screen support'
    finish
fi
holds err 'standard output is not a terminal'
need jq
# shellcheck source=tests/support/tmux.sh
. "$SOURCE/tests/support/tmux.sh"

modes() {
    terminal display-message -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}'
}

# The shell's own modes, since some shells would mend them before a prompt.
is_restored() {
    equal "the screen's modes after $last" "$(modes)" '0 1 0 0'
    check "the terminal's modes after $last" cmp -s stty-before stty-after
}

# start COMMAND: runs it, and then notes its status and the modes that it left.
start() {
    rm -f stty-after
    enter "stty -g >stty-before; $1; s=\$?; stty -g >stty-after; echo status=\$s"
}

ends_with() {
    shows "status=$1\$"
    is_restored
}

cat >editor <<'END'
#!/bin/sh
echo "editing $*"
read -r typed
echo "$typed" >typed
END
chmod +x editor
start "cat cache.massif | EDITOR='./editor -x' msprint browse -"
shows '^> 2,000,000 +62.0% #+ .*render_report +cache.c:34'
shows '^ +0 \+-+\^-+$'
shows 'q quit'
check "the screen is ASCII" is_absent '[^ -~]'
msprint top --json cache.massif | jq -r '.rows[] | "\(.bytes) \(.name)"' >wanted
awk '/%.*cache.c/ { sub(/^>/, ""); gsub(/,/, ""); print $1, $(NF - 1) }' screen >got
same got wanted
terminal capture-pane -p -e >colored
holds colored "$(printf '\033[36m')"

press Down Right
shows 'All owners: load_table'
press Escape
shows '^> 1,024,000'
terminal send-keys -l "$(printf '\033[<65;10;15M')"
shows '^> +200,200'
# The wheel as older terminals report it, if that is what was asked for.
if [ "$(terminal display-message -p '#{mouse_sgr_flag}')" = 1 ]; then press Home; else
    terminal send-keys -H 1b 5b 4d 60 2a 2a
fi
shows '^> 2,000,000'
press End
shows '^> +200,200'
press PPage
shows '^> 2,000,000'
press Tab Enter s
shows '^> .* 42 +open_session\(request\);'
press e
shows 'editing -x \+42 cache.c'
press hello Enter
shows 'j k move'
holds typed hello
press Left Left BTab

terminal resize-window -x 120 -y 40
shows '^ +0 \+[-^]{108}$'
terminal resize-window -x 12 -y 3
hides 'render_report'
terminal resize-window -x 80 -y 24
shows '^ +0 \+[-^]{68}$'
press q
ends_with 0

start 'LC_ALL=C.UTF-8 NO_COLOR=1 msprint browse cache.massif'
shows '█.*render_report'
terminal capture-pane -p -e >colored
check "NO_COLOR leaves no color" [ "$(grep -c "$(printf '\033')\[3[0-7]m" colored)" = 0 ]
press C-z
shows 'status=1[0-9][0-9]$'
is_restored
start fg
shows 'render_report'
press j
shows '^> 1,024,000'
press q
ends_with 0

for each in INT:130 TERM:143 HUP:129; do
    # The outer shell stands between, since an interactive one drops its line after a SIGINT.
    start "sh -c 'sh -c \"echo \\\$\\\$ >pid; exec msprint browse cache.massif\"; exit \$?'"
    shows 'render_report'
    kill -s "${each%:*}" "$(cat pid)"
    ends_with "${each#*:}"
done

start 'TERM=dumb msprint browse cache.massif'
shows 'TERM=dumb is no terminal'
ends_with 1
sed '300s/.*/damage/' cache.massif >damaged
start 'msprint browse damaged'
shows 'damaged:30[0-9]: '
ends_with 1

msprint cache.massif | sed -n '/ (3,224,200B) (heap/,/^---/p' | sed '$d' >fragment
start 'msprint browse fragment'
shows 'A pasted tree'
check "a fragment has no chart" is_absent '\+---'
press q
ends_with 0

head -n 3 fragment >excerpt
start 'msprint browse excerpt'
shows 'A pasted tree'
press q
ends_with 0

start 'msprint browse cache.massif cache-fixed.massif cache.massif'
shows 'render_report'
press Tab
shows 'Whole runs are not tested for growth'
press q
ends_with 0

start 'msprint browse --at=last cache.massif'
shows 'load_table'
press p
shows 'Snapshot 21, the peak'
press Tab
shows '^> +\+.*open_session'
press q
ends_with 0
finish
