#!/bin/sh
# The JavaScript passes eslint and prettier, and the page's passes tsc.
# To reformat, run the prettier command below with --write.
# shellcheck source=tests/support/lib.sh
. "$SOURCE/tests/support/lib.sh"
tools=$SOURCE/tests/exports/node_modules/.bin
need node "$tools/eslint" "$tools/tsc" "$tools/prettier"
cd "$SOURCE" || exit 1

check eslint "$tools/eslint" --max-warnings 0 --config tests/exports/eslint.config.js \
    src/render/page/*.js tests/exports/*.js
check tsc "$tools/tsc" --project tests/exports
check prettier "$tools/prettier" --print-width 100 --check \
    src/render/page/*.js src/render/page/*.css tests/exports/*.js
finish
