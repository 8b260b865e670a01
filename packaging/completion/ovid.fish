# Completion for ovid. The commands and options come from its own --help.

function __ovid_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l ovid (string replace -r '^~/' ~/ -- $words[1])

    if not set -q words[2]
        $ovid --help | string replace -rf '^  ([a-z]+) +\S+ +' '$1\t'
        string match -q -- '-*' $typed; and printf '%s\n' --help --version
        return
    end
    set -l help ($ovid $words[2] --help 2>/dev/null)
    set -l argument (string replace -rf -- '^  '(string escape --style=regex -- $words[-1])' ([A-Z]+).*' '$1' $help)

    if test $words[-1] = --only
        for spec in (string match -- '*.mr' $words)
            test -f $spec; and string replace -rf '^\s*relation\s+(\w+).*' '$1' <$spec
        end
    else if test "$argument" = FILE
        __fish_complete_path $typed
    else if set -q argument[1]
        return
    else if string match -q -- '-*' $typed
        string replace -rf -- '^  (--[a-z-]+)(?: [A-Z]\S*)? +' '$1\t' $help
    else
        __fish_complete_path $typed | string match -er '(?:\.mr|/)(?:\t|$)'
    end
end

complete -c ovid -f -a '(__ovid_offers)'
