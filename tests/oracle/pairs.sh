#!/bin/sh
# A report that is read back gives what ms_print gives on the profile behind it.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"

# stands_for REPORT PROFILE
stands_for() {
    for options in --threshold=1 '--threshold=6 --x=131 --y=9' --threshold=30; do
        # shellcheck disable=SC2086
        check "ms_print $options $2 succeeds" oracle $options "$2"
        # shellcheck disable=SC2086
        succeeds $options "$1"
        body wanted >wanted.body
        body out >out.body
        same out.body wanted.body
    done
}

gzip -dc "$SAMPLES/words.massif.gz" >words.massif
for profile in "$SAMPLES"/*.massif words.massif; do
    oracle "$profile"
    mv wanted report.txt
    stands_for report.txt "$profile"
done

for pair in "$DATA"/public/pairs/*/; do
    [ -d "$pair" ] && stands_for "${pair}report.txt" "${pair}massif.out"
done
finish
