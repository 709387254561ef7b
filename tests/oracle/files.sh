#!/bin/sh
# The samples, and every other profile at hand that ms_print reads.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/oracle.sh
. "$SOURCE/tests/support/oracle.sh"

gzip -dc "$SAMPLES/words.massif.gz" >words.massif
for profile in "$SAMPLES"/*.massif words.massif; do
    matches_widely "$profile"
done
matches words.massif unread.massif --x=0040
ln -s "$MSPRINT" ms_print
cp words.massif top
MSPRINT=./ms_print matches top

[ -d "$DATA" ] && find "$DATA" -type f | sort >found
[ -f found ] && while read -r profile; do
    oracle "$profile" || continue
    case $profile in
    # ms_print takes its empty time for 0.
    *.1.err) fails 1 ":7: expected 'time='" "$profile" ;;
    *) matches_widely "$profile" ;;
    esac
done <found
finish
