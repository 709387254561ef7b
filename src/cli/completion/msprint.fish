# Completion for msprint. The options come from --help, which is made from the option table.

function __msprint_options
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l command (string match -r '^(?:summary|top|growth|diff|check|export)$' -- $words[2])
    string match -q -- '-*' $typed; or return
    # A long option has its description on the next line.
    for line in (command $words[1] $command --help | tr '\n' '\r' | sed 's/\r    */ /g' | tr '\r' '\n')
        set -l parts (string match -r -- '^  (?:-[a-z], )?(--[a-z-]+)(=?)(\S*) +(.*)' $line)
        or continue
        if string match -q -- "$parts[2]=*" $typed
            for value in (string split '|' -- $parts[4] | string match -r '^[a-z]+$')
                printf '%s=%s\n' $parts[2] $value
            end
        else
            printf '%s%s\t%s\n' $parts[2] $parts[3] $parts[5]
        end
    end
end

complete -c msprint -a '(__msprint_options)'
complete -c msprint -n 'test (count (commandline -opc)) = 1' -a 'summary top growth diff check export'
