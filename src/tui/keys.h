/* What each key does to the browser. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/browser.h"

/* The key is one of terminal.h. After an error the browser can only be deinitialized. */
msprint_error *keys_press(struct browser *browser, int key);

/* The lines of the help; false past the last. */
bool keys_describe(size_t index, const char **keys, const char **meaning);

#endif
