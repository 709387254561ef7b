# shellcheck shell=sh
# Drives a shell in a terminal of 80 by 24, on a tmux server of our own. Source it after lib.sh.
need tmux
# shellcheck disable=SC2154 # lib.sh sets it
socket=$scratch/tmux
trap 'terminal kill-server 2>/dev/null; cd / && rm -rf "$scratch"' EXIT

terminal() {
    tmux -u -S "$socket" -f /dev/null "$@"
}

mkdir terminal-bin && ln -s "$MSPRINT" terminal-bin/msprint
terminal new-session -d -x 80 -y 24 \
    "env -u NO_COLOR -u ENV PS1='ready> ' PATH='$PWD/terminal-bin':\"\$PATH\" sh -i"

# enter LINE: gives the shell a command, on a clean screen.
enter() {
    last=$1
    terminal send-keys -l "printf '\\033[H\\033[2J'; $1"
    terminal send-keys Enter
}

# press KEY...: by tmux's names.
press() {
    last="the keys $*"
    terminal send-keys "$@"
}

# eventually COMMAND...: tries it on the file "screen" until it succeeds, for up to a minute.
eventually() {
    for _ in $(seq 1200); do
        terminal capture-pane -p >screen
        "$@" && return 0
        sleep 0.05
    done
    cat screen
    return 1
}

is_absent() {
    ! grep -q -E -e "$1" screen
}

# shows EXPRESSION, hides EXPRESSION. After a failure, later keys would only go astray.
shows() {
    check "after $last, the screen shows '$1'" eventually grep -q -E -e "$1" screen || finish
}

hides() {
    check "after $last, the screen hides '$1'" eventually is_absent "$1" || finish
}
