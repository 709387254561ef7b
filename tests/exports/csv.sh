#!/bin/sh
# Python's CSV reader finds the table that the JSON export and summary give.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need python3 jq

# columns NAME...: those columns of table.csv, as whole numbers joined by bars.
columns() {
    python3 -c 'import csv, sys
for row in csv.DictReader(sys.stdin, strict=True):
    assert None not in row and None not in row.values()
    print(*(int(row[name]) for name in sys.argv[1:]), sep="|")' "$@" <table.csv
}

odd_profile >odd.massif
{ real_profiles && echo odd.massif; } >files
while read -r file; do
    succeeds export "$file" -o table.csv
    columns number time heap extra stacks >got
    msprint export "$file" --format=json |
        jq -r '.snapshots[] | [.number, .time, .heap, .extra, .stacks] | join("|")' >wanted
    check "the table of $file has rows" [ -s got ]
    same got wanted
    equal "the peak of $file" "$(columns total | sort -n | tail -n 1)" \
        "$(msprint summary --json "$file" 2>/dev/null | jq '.profiles[0].peak_total')"
    lacks table.csv =
done <files
finish
