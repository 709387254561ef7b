/* The one terminal, through ncursesw, which is loaded when it is first wanted. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "tui/canvas.h"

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

/* In place of a key. */
enum { TERMINAL_IDLE = -1, TERMINAL_RESIZED = -2, TERMINAL_ENDED = -3 };

/* An error that says why there can be no full screen on standard output. */
msprint_error *terminal_check(void);

/* Keys come from /dev/tty if standard input is not a terminal. Close it only after a success. */
msprint_error *terminal_open(bool color);
/* Puts back the terminal and the signal handlers. Returns the signal that ended it, or 0. */
int terminal_close(void);

/* Sets the canvas's width and height. */
void terminal_measure(struct canvas *canvas);
void terminal_show(const struct canvas *canvas);
/* A key, if one comes in time. */
int terminal_read(int milliseconds);
/* Lends the terminal to the user's editor, and waits for it. */
msprint_error *terminal_edit(const char *path, uint64_t line);

#endif
