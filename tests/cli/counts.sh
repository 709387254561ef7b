#!/bin/sh
# Every figure of a known program is exact from each format that has it, in each form of answer.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
need valgrind cc jq

# record NAME [ARGUMENT]: NAME.massif, NAME.xtree.ms and NAME.dhat.
record() {
    name=$1
    shift
    valgrind -q --tool=massif --threshold=0 --peak-inaccuracy=0 --massif-out-file="$name.massif" \
        --xtree-memory=full --xtree-memory-file="$name.xtree.ms" ./churn "$@"
    valgrind -q --tool=dhat --dhat-out-file="$name.dhat" ./churn "$@"
}
cc -gdwarf-4 -O0 "$SOURCE/tests/programs/churn.c" -o churn
record once
record twice more

# ranks FILE AT COUNT "OWNER=AMOUNT ..." TOTAL: the owners, largest first, as JSON, CSV and a table.
ranks() {
    file=$1 at=$2 count=$3 owners=$4 total=$5
    key=$(echo "$count" | tr - _)
    succeeds top --json --at="$at" --count="$count" "$file"
    json "[.rows[] | \"\\(.name)=\\(.$key)\"] | join(\" \")" "$owners"
    succeeds top --csv --at="$at" --count="$count" "$file"
    equal "$last" "$(column_of "$key")" "$owners"
    succeeds top --at="$at" --count="$count" "$file"
    tr -d , <out >table
    equal "$last: the total" "$(sed -n '1s/^[^:]*: \([0-9]*\) .*/\1/p' table)" "$total"
    for owner in $owners; do
        check "$last shows $owner" grep -q "^ *${owner#*=} .*%.* ${owner%=*} " table
    done
}

# column_of KEY: "NAME=VALUE ..." from the CSV in out.
column_of() {
    tr -d '\r' <out | awk -F, -v key="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { printf "%s%s=%s", (NR > 2 ? " " : ""), $at["name"], $at[key] }'
}

counts='[.rows[] | [.name, .bytes, .blocks, .allocated_bytes, .allocated_blocks]]'

succeeds top --json once.massif
json "$counts" \
    '[["burst",4000000,null,null,null],["atlas",600000,null,null,null],["journal",150000,null,null,null]]'
succeeds top --csv once.massif && equal "$last" "$(column_of blocks)" "burst= atlas= journal="
succeeds top once.massif && lacks out BLOCKS
for count in blocks allocated-bytes allocated-blocks; do
    fails 1 "--tool=dhat" top --count=$count once.massif
done

formats=xtree.ms
if has JANSSON; then
    formats="$formats dhat"
    ranks once.dhat peak bytes "burst=4000000 atlas=600000 journal=150000" 4750000
    ranks once.dhat peak blocks "journal=300 burst=2 atlas=1" 303
    succeeds top --json once.dhat
    json "$counts" \
        '[["burst",4000000,2,4000000,2],["atlas",600000,1,600000,1],["journal",150000,300,400000,800]]'
    succeeds diff --json once.massif once.dhat && json .rows '[]'
    succeeds diff --json once.xtree.ms once.dhat --count=allocated-blocks && json .rows '[]'
    fails 1 "--tool=dhat" diff --count=blocks once.massif once.dhat
fi

# The report of a filtered export has no comment to tell of the filter.
allocations=$(msprint check --csv --max-allocations=1000000000 once.xtree.ms 2>err |
    sed -n 's/^once.xtree.ms,allocations,\([0-9]*\),.*/\1/p')
msprint export --format=massif --ignore=main once.xtree.ms 2>err | msprint - >filtered-report 2>err
fails 1 "its trees were filtered" check --max-allocated=1 filtered-report
# As the report of an export of release 1.1 is.
sed 's/ (partial profile: filtered)//' filtered-report >unmarked && mv unmarked filtered-report
fails 1 "a tree lacks" check --max-allocations=$((allocations - 1)) filtered-report
tr -d , <err >cause && holds cause "$allocations allocations more"
fails 1 "a tree lacks" check --max-allocated=1 filtered-report

# An xtree file is of the exit alone.
for format in $formats; do
    ranks "once.$format" last bytes journal=400000 400000
    ranks "once.$format" last blocks journal=800 800
    for moment in peak last; do
        ranks "once.$format" $moment allocated-bytes \
            "scratch=7680000 burst=4000000 atlas=600000 journal=400000" 12680000
        ranks "once.$format" $moment allocated-blocks \
            "scratch=40000 journal=800 burst=2 atlas=1" 40803
    done
    succeeds top --json --at=last --count=allocated-blocks "once.$format"
    json "$counts" \
        '[["scratch",0,0,7680000,40000],["journal",400000,800,400000,800],["burst",0,0,4000000,2],["atlas",0,0,600000,1]]'
    succeeds top --at=last "once.$format"
    check "$last shows every count" grep -q '^ *400,000 .*% *800 *400,000 *800 *journal' out
    succeeds top --json --cumulative --count=allocated-bytes "once.$format"
    json '.rows[] | select(.name == "main") | [.allocated_bytes, .allocated_blocks]' '[12680000,40803]'

    set -- "once.$format" "twice.$format"
    succeeds diff --json "$@" && json .rows '[]'
    succeeds diff --json --count=allocated-bytes "$@"
    json '[.old_total, .new_total]' '[12680000,20360000]'
    json '[.rows[] | [.name, .change, .blocks, .allocated_bytes, .allocated_blocks]]' \
        '[["scratch",7680000,0,7680000,40000]]'
    succeeds diff --csv --count=allocated-blocks "$2" "$1"
    equal "$last" "$(column_of change) $(column_of allocated_bytes)" "scratch=-40000 scratch=-7680000"
    succeeds diff --count=allocated-blocks "$@"
    check "$last shows the change" grep -q '^ *+40,000  *40,000  *80,000 .* scratch' out
done

[ -d "$DATA/counts" ] || finish
succeeds top --json "$DATA/counts/known.massif"
json '[.rows[] | [.name, .bytes]]' '[["spike",8000000],["table",1000000],["leak",500000]]'
for known in "$DATA"/counts/xtree-full.ms "$DATA"/counts/dhat-*.json; do
    case $known in *.json) has JANSSON || finish ;; esac
    ranks "$known" last bytes leak=1000000 1000000
    ranks "$known" last blocks leak=1000 1000
    succeeds top --json --count=allocated-bytes "$known"
    json '[.rows[] | [.name, .allocated_bytes, .allocated_blocks]] | sort' \
        '[["churn",25600000,100000],["leak",1000000,1000],["spike",8000000,1],["table",1000000,1]]'
    case $known in *.ms) continue ;; esac
    ranks "$known" peak bytes "spike=8000000 table=1000000 leak=500000" 9500000
    succeeds top --json "$known" && json '[.rows[].blocks]' '[1,1,500]'
done

# sums FILE AT COUNT KEY: the rows add up to the sum of that key in the file.
sums() {
    succeeds top --json -n 0 --at="$2" --count="$3" "$1"
    json "[.rows[].$(echo "$3" | tr - _)] | add // 0" "$(jq "[.pps[].$4] | add" "$1")"
}
for public in "$DATA"/public/dhat/*.json; do
    if [ "$(jq -r .mode "$public")" = rust-ad-hoc ]; then
        fails 1 "units: $(jq '[.pps[].tb] | add' "$public");" top "$public"
        continue
    fi
    sums "$public" last allocated-bytes tb
    sums "$public" last allocated-blocks tbk
    [ "$(jq .bklt "$public")" = true ] || continue
    sums "$public" peak bytes gb
    sums "$public" peak blocks gbk
    sums "$public" last bytes eb
    sums "$public" last blocks ebk
done
finish
