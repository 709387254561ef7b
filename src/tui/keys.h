/* What each key does to the browser. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/browser.h"

/* A key is a byte, or one of these. curses.h has taken the names that start with KEY_. */
enum press {
    PRESS_ESCAPE = 27,
    PRESS_UP = 256,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_BACKSPACE,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
};

/* After an error the browser can only be deinitialized. */
msprint_error *keys_press(struct browser *browser, int key);

/* The lines of the help; false past the last. */
bool keys_describe(size_t index, const char **keys, const char **meaning);

#endif
