/*
 * A toy server with three kinds of memory: a table that is built once, a report that is a short
 * spike, and a session that leaks with every request. With -DFIXED nothing leaks, but the table
 * is twice the size.
 */
#include <stdlib.h>
#include <string.h>

#ifdef FIXED
enum { ROWS = 8000, LEAKS = 0 };
#else
enum { ROWS = 4000, LEAKS = 1 };
#endif
enum { ROW_SIZE = 256, REQUESTS = 3000, SESSION_SIZE = 200, REPORT_SIZE = 2000000 };

static char *rows[ROWS];
static char *sessions[REQUESTS];

static void load_table(void)
{
    char row[ROW_SIZE] = {0};
    memset(row, 'x', sizeof row - 1);
    for (int i = 0; i < ROWS; i++)
        rows[i] = strdup(row);
}

static void open_session(int request)
{
    sessions[request] = calloc(1, SESSION_SIZE);
}

static void render_report(void)
{
    char *report = malloc(REPORT_SIZE);
    if (report)
        memset(report, ' ', REPORT_SIZE);
    free(report);
}

static void serve(int request)
{
    open_session(request);
    for (int i = 0; i < ROW_SIZE; i++)
        sessions[request][i % SESSION_SIZE] = rows[request % ROWS][i];
    if (request == REQUESTS / 3)
        render_report();
    if (!LEAKS)
        free(sessions[request]);
}

int main(void)
{
    load_table();
    for (int request = 0; request < REQUESTS; request++)
        serve(request);
    return 0;
}
