#!/bin/sh
# SQLite's CSV reader finds the table that the JSON export and summary give.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need sqlite3 jq

query() {
    sqlite3 :memory: '.import --csv table.csv snapshots' "$1" 2>&1
}

odd_profile >odd.massif
{ real_profiles && echo odd.massif; } >files
while read -r file; do
    succeeds export "$file" -o table.csv
    query 'select number, time, heap, extra, stacks from snapshots' >got
    msprint export "$file" --format=json |
        jq -r '.snapshots[] | [.number, .time, .heap, .extra, .stacks] | join("|")' >wanted
    same got wanted
    equal "the peak of $file" "$(query 'select max(total + 0) from snapshots')" \
        "$(msprint summary --json "$file" 2>/dev/null | jq '.profiles[0].peak_total')"
    lacks table.csv =
done <files
finish
