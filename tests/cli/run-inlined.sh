#!/bin/sh
# `run` gives inlined frames their whole names, so that the build does not change the owners.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
. "$SOURCE/tests/support/record.sh"
need c++ c++filt objcopy
has DW || { echo "built without libdw" && exit 77; }
shelves=$SOURCE/tests/programs/shelves

can_use() {
    [ -n "${CI:-}" ] || command -v "$1" >/dev/null
}

# record ARGUMENT...: into the file "profile".
record() {
    run run -o profile "$@"
    ends 0
}

# has_owners FILE WANTED: those of 5,000 B or more at the peak.
has_owners() {
    equal "after $last, the owners" "$(msprint top --json "$1" 2>/dev/null |
        jq -r '[.rows[] | select(.bytes >= 5000) | .name] - ["(C++ runtime start-up)"] | join(", ")')" "$2"
}

# labels FILE: each once.
labels() {
    sed -n 's/^ *n[0-9]*: [0-9]* \(0x\)/\1/p' "$1" | sort -u
}

keeps_bare_names() {
    holds profile ": add ("
    lacks profile "::add"
}

whole='shop::Shelf::add, shop::Ledger::add, shop::Crate::Crate, shop::(anonymous namespace)::Till::add'
whole="$whole"', shop::restock, shop_open, operator""_boxes, tidy::{lambda}::operator()'

for build in "c++ -O0" "c++ -O2 -flto -no-pie" "clang++ -O0" "clang++ -O2 -gz" "c++ -O2"; do
    can_use "${build%% *}" || continue
    # shellcheck disable=SC2086 # a list of words
    check "$build compiles" $build -gdwarf-4 -o program "$shelves.cpp"
    record ./program
    last="$build && $last"
    has_owners profile "$whole"
done

# Only names change, in every tree, and ms_print cuts none of them.
plain profile
owns profile last shop::Shelf::add 800000
lacks err "REDIR"
labels profile >completed
lacks completed "#"
holds completed "shop::Shelf::add(int) ("
record --valgrind-arg=--trace-redir=no ./program
keeps_bare_names
labels profile >original
places='s/: .* (/ (/'
equal "the places" "$(sed "$places" completed | sort -u)" "$(sed "$places" original | sort -u)"

if has JANSSON; then
    record --tool=dhat ./program
    has_owners profile "$whole"
    equal "in the JSON, a name with quotes" \
        "$(jq '.ftbl | any(test("operator\"\" _boxes\\("))' profile)" true
fi

# A forked process's log does not say where its objects are.
record ./program fork
has_owners profile "$whole"

# A shared library with its debug information in a file apart, beside another program's objects.
mkdir -p "a lib/.debug"
c++ -O2 -g -DLIBRARY -shared -fPIC -o "a lib/libshelves.so" "$shelves.cpp"
objcopy --only-keep-debug "a lib/libshelves.so" "a lib/.debug/shelves.debug"
objcopy --strip-debug --add-gnu-debuglink="a lib/.debug/shelves.debug" "a lib/libshelves.so"
echo 'int trade(int); int main(void) { return trade(0); }' >user.c
cc -o user user.c "$PWD/a lib/libshelves.so"
record sh -c './subject >/dev/null 2>&1; ./user; true'
has_owners profile "$whole"

# The right file is found though another build's has its name, and the object has some DWARF left.
sed 's/Shelf/Wrong/g' "$shelves.cpp" >shelves.cpp
c++ -O2 -g -DLIBRARY -shared -fPIC -o "a lib/shelves.debug" shelves.cpp
record ./user
has_owners profile "$whole"
head -c 4 /dev/zero >section
objcopy --add-section .debug_frame=section "a lib/libshelves.so"
record ./user
has_owners profile "$whole"

# A name that is not ASCII, and that starts as a mangled one does.
sed 's/shop\([^_]\)/_Zähler\1/; s/shop$/_Zähler/' "$shelves.cpp" >shelves.cpp
c++ -O2 -gdwarf-4 -o unusual shelves.cpp
record ./unusual
has_owners profile "$(echo "$whole" | sed 's/shop::/_Zähler::/g')"

# A program that is rebuilt during the run has the same code, but no longer at the same lines.
mkdir moved
{ echo && cat "$shelves.cpp"; } | sed 's/Shelf/Wrong/g' >moved/shelves.cpp
c++ -O2 -gdwarf-4 -o moved/program moved/shelves.cpp
cp program replaced
record sh -c './replaced; mv moved/program replaced'
keeps_bare_names

# Whatever befalls the symbolizer, the recording is saved with Valgrind's names.
mkdir failing
# shellcheck disable=SC2016 # for the stand-in's shell
printf '#!/bin/sh\nkill -KILL $PPID\n' >failing/c++filt
chmod +x failing/c++filt
before=$PATH
PATH=$PWD/failing:$PATH
record ./program
keeps_bare_names
printf '#!/bin/sh\necho wrong\nexit 1\n' >failing/c++filt
record ./program
lacks profile wrong
owns profile last shop::restock 200000
PATH=$before
cp program replaced
head -c 20000 program >truncated
record sh -c './replaced; mv truncated replaced'
keeps_bare_names

# Unoptimized, this copy is made some fifty calls away from the user's code.
cat >deep.cpp <<'END'
#include <vector>
template <typename T> using V = std::vector<T>;
using Deep = V<V<V<V<V<V<V<V<char>>>>>>>>;
Deep *duplicate(const Deep &deep) { return new Deep(deep); }
template <typename T> void grow(V<T> &each) { each.resize(1), grow(each[0]); }
template <> void grow(V<char> &bytes) { bytes.resize(100000); }
int main() { Deep deep; grow(deep); duplicate(deep); }
END
c++ -O0 -gdwarf-4 -o program deep.cpp
record ./program
owns profile last duplicate 100192
if has JANSSON; then
    record --tool=dhat ./program
    owns profile last duplicate 100192
fi

if can_use rustc; then
    whole='shelves::Shelf::add, shelves::Ledger::add, <shelves::Till as shelves::Stock>::add'
    for level in 0 3; do
        check "rustc compiles" rustc -g -C opt-level=$level -o program "$shelves.rs"
        record ./program
        last="rustc -C opt-level=$level && $last"
        # How a closure reads depends on rustc's release, but not on the level.
        closure=${closure:-$(grep -o -m 1 'shelves::labels::{[{]*closure[#0}]*' profile)}
        has_owners profile "$whole, $closure"
    done
    plain profile
fi
finish
