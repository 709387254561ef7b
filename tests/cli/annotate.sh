#!/bin/sh
# annotate: the lines and their bytes, and which file is taken for their source.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/export_profiles.sh
. "$SOURCE/tests/support/export_profiles.sh"
need jq
mkdir -p top/.git top/src top/build empty
cp "$SAMPLES/cache.c" top/src
touch -t 200001010000 top/src/cache.c
cp "$SAMPLES/cache.massif" .

succeeds annotate --json --source-dir=top cache.massif
json '[.functions[] | [.name, .owned]]' \
    '[["render_report",2000000],["load_table",1024000],["open_session",200200],["main",0],["serve",0]]'
json '.functions[1] | [.source, [.lines[].line], .lines[3].text]' \
    '["top/src/cache.c",[21,22,23,24,25,26,27],"        rows[i] = strdup(row);"]'
json '[.functions[4].lines[] | select(.bytes > 0) | [.line, .bytes, .owned]]' \
    '[[42,200200,0],[46,2000000,0]]'
json .warnings '[]'
succeeds annotate --csv --function=open_session --source-dir=top cache.massif
holds out 'open_session,cache.c,29,,200200,200200,"    sessions[request]'

cd top/build || exit 1
succeeds annotate -n 1 ../../cache.massif
holds out 'render_report in ../src/cache.c: owns 2,000,000 B'
holds out '2,000,000  2,000,000    34      char *report'
holds out '... and 4 more'
cd ../.. || exit 1

succeeds annotate --source-dir=empty cache.massif
holds out '1,024,000  1,024,000    24'
holds out '--source-dir=DIR says where'
fails 2 'takes a folder' annotate --source-dir=missing cache.massif

touch -t 199901010000 cache.massif
succeeds annotate --source-dir=top cache.massif
equal "warnings of one new file" "$(grep -c 'cache.c: newer than the profile' err)" 1
head -n 25 "$SAMPLES/cache.c" >top/src/cache.c
succeeds annotate --json --function=render_report --source-dir=top cache.massif
holds err 'too short: the profile names line 34, and it has 25'
json '.functions[0].lines' '[{"line":34,"bytes":2000000,"owned":2000000,"text":null}]'

# source_of FUNCTION PATH WANTED [OPTION...]: the file that is read for line 2 of that function.
source_of() {
    {
        printf 'desc: (none)\ncmd: ./a\ntime_unit: i\n'
        snapshot_head 0 0 9 peak
        printf 'n1: 9 root\n n0: 9 0x1: %s (%s:2)\n' "$1" "$2"
    } >one
    wanted_source=$3
    shift 3
    succeeds annotate --json --source-dir=tree "$@" one
    json '.functions[0].source' "$wanted_source"
}
mkdir -p tree/net tree/disk tree/copy outside
printf 'void send(void) {\n\tkeep(); /* \033[2J */\n}\n' >tree/net/util.c
printf 'void sender(void) {\nkeep();\n}\n' >tree/disk/util.c
cp tree/net/util.c tree/copy/util.c
source_of 'io::Disk::sender(int)' util.c tree/disk/util.c
source_of 'io::Disk::sender(int)' util.c tree/disk/util.c --full-names
source_of send util.c tree/net/util.c
json .warnings '[]'
succeeds annotate --source-dir=tree one
holds out '2      keep(); /* \x1b[2J */'
source_of send /home/else/copy/util.c tree/copy/util.c
source_of send disk/util.c tree/disk/util.c
holds err 'it does not name send'
source_of keep util.c tree/net/util.c
holds err 'tree/disk/util.c fits keep as well'
printf 'SUBROUTINE FILL_GRID\nALLOCATE(A(9))\n' >tree/grid.F90
printf 'void *grow_(void) {\nreturn malloc(9); }\n' >tree/grow.c
for each in fill_grid_:grid.F90 __mesh_MOD_fill_grid:grid.F90 MAIN__:grid.F90 grow_:grow.c \
    'grow_._omp_fn.0:grow.c' UnknownInlinedFun:grow.c; do
    source_of "${each%:*}" "${each#*:}" "tree/${each#*:}"
    json .warnings '[]'
done

# Nothing is read outside the folders, or but regular files.
printf 'send\nsecret\n' >outside/key.c
ln -s ../outside/key.c tree/key.c
ln -s ../outside tree/linked
mkfifo tree/pipe.c
for path in "$PWD/outside/key.c" ../outside/key.c key.c linked/key.c pipe.c /dev/zero; do
    source_of send "$path" null
done
source_of send key.c outside/key.c --source-dir=outside
head -c 17000000 /dev/zero >tree/large.c
source_of send large.c null
holds err 'over the limit of 16 MiB'

lines='map([.name, .file, .line, .bytes]) | sort'
for file in $(real_profiles); do
    msprint top --json --by=line "$file" >top.json 2>/dev/null || continue
    succeeds annotate --json --function=^ --source-dir=empty "$file"
    json "[.functions[] | {name, file} + (.lines[] | {line, bytes: .owned}) | select(.bytes > 0)] | $lines" \
        "$(jq -c "[.rows[] | select(.line)] | $lines" top.json)"
    json "[.functions[] | {name, file} + .lines[]] | $lines" \
        "$(msprint top --json --by=line --cumulative "$file" 2>/dev/null |
            jq -c "[.rows[] | select(.line)] | $lines")"
done
finish
