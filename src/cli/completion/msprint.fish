# Completion for msprint. Commands and options come from --help.

function __msprint_commands
    set -l words (commandline -opc)
    command $words[1] --help | sed -n '1,/^$/s/^  msprint \([a-z][a-z]*\) .*/\1/p'
end

function __msprint_options
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l command
    contains -- "$words[2]" (__msprint_commands); and set command $words[2]
    # A long option has its description on the next line.
    set -l help (command $words[1] $command --help | string collect)
    for line in (string replace -ra -- '\n {4,}' ' ' $help)
        set -l parts (string match -r -- '^  (?:-[a-z], )?(--[a-z-]+)(=?)(\S*) +(.*)' $line)
        or continue
        set -l values (string split '|' -- $parts[4] | string match -r '^[a-z-]+$')
        if string match -q -- "$parts[2]=*" $typed
            string join \n -- $parts[2]=$values
        else if test "$words[-1]" = $parts[2]
            string join \n -- $values
        else if string match -q -- '-*' $typed
            printf '%s%s\t%s\n' $parts[2] $parts[3] $parts[5]
        end
    end
end

# Where an option has words to offer, files are not offered beside them.
complete -c msprint -f -n 'count (__msprint_options) >/dev/null'
complete -c msprint -a '(__msprint_options)'
complete -c msprint -n 'test (count (commandline -opc)) = 1' -a '(__msprint_commands)'
