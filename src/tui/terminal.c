/*
 * ncurses itself handles Ctrl-Z and a change of size. A signal that would end the program is only
 * noted, so that the caller can clean up. A crash restores the terminal before the program dies.
 */
#include "tui/terminal.h"

#include "base/library.h"
#include "base/number.h"

static const struct library library = LIBRARY_CURSES;

#ifdef HAVE_CURSES

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>
#include <term.h>

// clang-format off
#define FUNCTIONS(X) \
    X(setupterm) X(tigetstr) X(set_curterm) X(del_curterm) X(newterm) X(endwin) X(delscreen) \
    X(newwin) X(cbreak) X(noecho) X(keypad) X(curs_set) X(set_escdelay) X(typeahead) X(mousemask) \
    X(getmouse) X(has_colors) X(start_color) X(use_default_colors) X(init_pair) X(getmaxx) \
    X(getmaxy) X(werase) X(wmove) X(wattr_set) X(waddnstr) X(wrefresh) X(wtimeout) X(wgetch) \
    X(ungetch)
// clang-format on

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

enum { ESCAPE_DELAY_MS = 25, NOT_FOUND_STATUS = 127 };

static struct {
    FUNCTIONS(LIBRARY_POINTER)
} call;

static void note_signal(int number);
static void crash(int number);

static const struct {
    int number;
    void (*handler)(int); /* NULL for one that ncurses takes */
} signals[] = {
    {SIGINT, note_signal}, {SIGTERM, note_signal}, {SIGHUP, note_signal}, {SIGQUIT, note_signal},
    {SIGSEGV, crash},      {SIGBUS, crash},        {SIGABRT, crash},      {SIGFPE, crash},
    {SIGTSTP, NULL},       {SIGWINCH, NULL},
};

static struct {
    FILE *keyboard;
    SCREEN *screen;
    WINDOW *window;
    bool has_color;
    struct sigaction old_actions[COUNT_OF(signals)];
    volatile sig_atomic_t ending_signal;
} terminal;

static const struct {
    attr_t attributes;
    short color; /* or -1 */
} inks[INK_END] = {
    [INK_PLAIN] = {A_NORMAL, -1},
    [INK_STRONG] = {A_BOLD, -1},
    [INK_FAINT] = {A_DIM, -1},
    [INK_CHART] = {A_NORMAL, COLOR_CYAN},
    [INK_MARK] = {A_BOLD, COLOR_MAGENTA},
    [INK_RISE] = {A_NORMAL, COLOR_RED},
    [INK_FALL] = {A_NORMAL, COLOR_GREEN},
    [INK_BAR] = {A_REVERSE, -1},
};

static void note_signal(int number)
{
    terminal.ending_signal = number;
}

static void crash(int number)
{
    call.endwin();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

msprint_error *terminal_check(void)
{
    if (!isatty(STDOUT_FILENO))
        return error_create(ERROR_REFUSED, "standard output is not a terminal");
    TRY(library_load(&library, FUNCTIONS(LIBRARY_NAME), &call));
    int status;
    bool is_known = call.setupterm(NULL, STDOUT_FILENO, &status) == OK;
    bool can_move = is_known && call.tigetstr((char[]){"cup"});
    if (is_known)
        call.del_curterm(call.set_curterm(NULL));
    const char *name = getenv("TERM");
    return can_move ? NULL
                    : error_create(ERROR_REFUSED, "TERM=%s is no terminal with a full screen",
                                   name ? name : "");
}

/* An ignored signal stays ignored, and a sanitizer's handlers for crashes are left in place. */
static void take_signals(void)
{
    terminal.ending_signal = 0;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_handler = signals[i].handler};
        sigemptyset(&action.sa_mask);
        sigaction(signals[i].number, NULL, &terminal.old_actions[i]);
        void (*old)(int) = terminal.old_actions[i].sa_handler;
        if (signals[i].handler && (signals[i].handler == crash ? old == SIG_DFL : old != SIG_IGN))
            sigaction(signals[i].number, &action, NULL);
    }
}

msprint_error *terminal_open(bool color)
{
    TRY(terminal_check());
    terminal.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+");
    if (!terminal.keyboard)
        return error_system(errno, "cannot read keys from /dev/tty");
    take_signals();
    terminal.screen = call.newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.screen || !(terminal.window = call.newwin(0, 0, 0, 0))) {
        terminal_close();
        return error_create(ERROR_SYSTEM, "cannot set up the terminal");
    }
    call.cbreak();
    call.noecho();
    call.curs_set(0);
    call.typeahead(-1);
    call.keypad(terminal.window, TRUE);
    if (!getenv("ESCDELAY"))
        call.set_escdelay(ESCAPE_DELAY_MS);
#ifdef BUTTON5_PRESSED
    call.mousemask(BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
#endif
    terminal.has_color =
        color && call.has_colors() && call.start_color() == OK && call.use_default_colors() == OK;
    for (short ink = INK_PLAIN; terminal.has_color && ink < INK_END; ink++)
        call.init_pair(ink, inks[ink].color, -1);
    return NULL;
}

int terminal_close(void)
{
    if (terminal.screen) {
        call.endwin();
        call.delscreen(terminal.screen);
    }
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i].number, &terminal.old_actions[i], NULL);
    if (terminal.keyboard != stdin)
        (void)fclose(terminal.keyboard);
    return (int)terminal.ending_signal;
}

void terminal_measure(struct canvas *canvas)
{
    canvas->width = (size_t)call.getmaxx(terminal.window);
    canvas->height = (size_t)call.getmaxy(terminal.window);
}

void terminal_show(const struct canvas *canvas)
{
    call.werase(terminal.window);
    struct text rest = buffer_text(&canvas->text);
    for (int y = 0; rest.length; y++) {
        call.wmove(terminal.window, y, 0);
        for (struct text line = text_split(&rest, '\n'); line.length;) {
            short ink = (unsigned char)line.data[0];
            size_t end = 1;
            while (end < line.length && (unsigned char)line.data[end] >= INK_END)
                end++;
            call.wattr_set(terminal.window, inks[ink].attributes, terminal.has_color ? ink : 0,
                           NULL);
            call.waddnstr(terminal.window, line.data + 1, (int)end - 1);
            line = text_from(line, end);
        }
    }
    call.wattr_set(terminal.window, A_NORMAL, 0, NULL);
    call.wrefresh(terminal.window);
}

static int read_wheel(void)
{
#ifdef BUTTON5_PRESSED
    MEVENT event;
    if (call.getmouse(&event) == OK && (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP : PRESS_WHEEL_DOWN;
#endif
    return TERMINAL_IDLE;
}

/* The bytes of a sequence that terminfo lacks, such as "ESC [ 1 ; 5 A", must not act as keys. */
static int read_after_escape(void)
{
    char sequence[32] = "";
    call.wtimeout(terminal.window, 0);
    int bracket = call.wgetch(terminal.window);
    int next = bracket == '[' ? call.wgetch(terminal.window) : ERR;
    if (next < '0' || next > '<') {
        if (next != ERR)
            call.ungetch(next);
        if (bracket != ERR)
            call.ungetch(bracket);
        return PRESS_ESCAPE;
    }
    for (size_t i = 0; i + 1 < sizeof sequence && next >= ' ' && next < '@'; i++) {
        sequence[i] = (char)next;
        next = call.wgetch(terminal.window);
    }
    return text_starts(text_of(sequence), TEXT("<64;"))   ? PRESS_WHEEL_UP
           : text_starts(text_of(sequence), TEXT("<65;")) ? PRESS_WHEEL_DOWN
                                                          : TERMINAL_IDLE;
}

int terminal_read(int milliseconds)
{
    static const int keys[][2] = {
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
        {'\b', PRESS_BACKSPACE},
        {'\177', PRESS_BACKSPACE},
        {KEY_ENTER, '\n'},
        {'\r', '\n'},
        {KEY_RESIZE, TERMINAL_RESIZED},
    };
    call.wtimeout(terminal.window, milliseconds);
    int key = terminal.ending_signal ? ERR : call.wgetch(terminal.window);
    /* A terminal can go away with no SIGHUP, after which every read returns at once. */
    struct pollfd keyboard = {.fd = fileno(terminal.keyboard), .events = POLLIN};
    if (key == ERR)
        return terminal.ending_signal ||
                       (poll(&keyboard, 1, 0) > 0 && (keyboard.revents & (POLLHUP | POLLERR)))
                   ? TERMINAL_ENDED
                   : TERMINAL_IDLE;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == key)
            return keys[i][1];
    if (key == PRESS_ESCAPE)
        return read_after_escape();
    return key == KEY_MOUSE ? read_wheel() : key < KEY_CODE_YES ? key : TERMINAL_IDLE;
}

/* As in git, the shell evaluates $EDITOR. The path is passed as an argument, never evaluated. */
static int run_editor(char *path, char *line, int *status)
{
    char script[] = "eval \"${EDITOR:-${VISUAL:-vi}}\" '\"$@\"'";
    char *arguments[] = {(char[]){"sh"}, (char[]){"-c"}, script, (char[]){"sh"}, line, path, NULL};
    posix_spawn_file_actions_t actions;
    pid_t editor = 0;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, fileno(terminal.keyboard), STDIN_FILENO);
    failure =
        failure ? failure : posix_spawn(&editor, "/bin/sh", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(editor, status, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    return failure;
}

msprint_error *terminal_edit(const char *path, uint64_t line)
{
    struct buffer words = {0};
    /* So that no name is taken for an option. */
    buffer_format(&words, "%s%s%c", *path == '-' || *path == '+' ? "./" : "", path, '\0');
    size_t line_start = words.length;
    buffer_format(&words, "+%s", number_plain(line).string);
    int status = 0;
    int failure = ENOMEM;
    if (!words.failed) {
        struct sigaction stop = {.sa_handler = SIG_DFL};
        struct sigaction curses_stop;
        sigemptyset(&stop.sa_mask);
        call.endwin();
        sigaction(SIGTSTP, &stop, &curses_stop);
        failure = run_editor(words.data, words.data + line_start, &status);
        sigaction(SIGTSTP, &curses_stop, NULL);
    }
    buffer_deinit(&words);
    /* Ctrl-C and Ctrl-\ were meant for the editor. */
    if (terminal.ending_signal == SIGINT || terminal.ending_signal == SIGQUIT)
        terminal.ending_signal = 0;
    if (failure)
        return error_system(failure, "cannot start the editor");
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS
               ? error_create(ERROR_SYSTEM, "the editor was not found; set EDITOR")
               : NULL;
}

#else

msprint_error *terminal_check(void)
{
    return library_not_built(&library, "use the other commands");
}

/* It never opens, so the others are never called. */
msprint_error *terminal_open(bool color)
{
    (void)color;
    return terminal_check();
}

int terminal_close(void)
{
    return 0;
}

void terminal_measure(struct canvas *canvas)
{
    (void)canvas;
}

void terminal_show(const struct canvas *canvas)
{
    (void)canvas;
}

int terminal_read(int milliseconds)
{
    (void)milliseconds;
    return TERMINAL_ENDED;
}

msprint_error *terminal_edit(const char *path, uint64_t line)
{
    (void)path;
    (void)line;
    return terminal_check();
}

#endif
