#compdef msprint
# Commands and options come from --help.

local -a command specs
local -a verbs=($(${~words[1]} --help 2>/dev/null | sed -n '1,/^$/s/^  msprint \([a-z][a-z]*\) .*/\1/p'))
local line name value action

if (( CURRENT > 2 && ${verbs[(Ie)$words[2]]} )); then
    command=($words[2])
    specs=('1:command:')
elif (( CURRENT == 2 )); then
    specs=("1: :{_alternative 'commands:command:($verbs)' 'files:file:_files'}")
fi

# A long option has its description on the next line.
local help=$(${~words[1]} $command --help 2>/dev/null)
for line in ${(f)${help//$'\n'    / }}; do
    [[ $line =~ '^  (-[a-z], )?(--[a-z-]+)(=([^ ]+))? +(.*)' ]] || continue
    name=$match[2] value=$match[4]
    case $value in
    '') action= ;;
    FILE) action=':file:_files' ;;
    *'|'*) action=":value:(${${value%|N*}//|/ })" ;;
    *) action=":$value: " ;;
    esac
    specs+=("*$name${value:+=}[$match[5]]$action")
    [[ -n $match[1] ]] && specs+=("*${match[1]%, }${value:++}[$match[5]]$action")
done

_arguments -S $specs '*:file:_files'
