/* The formats of `msprint export`. One is a file in export/ that defines export_NAME, and a row. */
#ifndef RENDER_FORMATS_H
#define RENDER_FORMATS_H

#include "analyze/diff.h"
#include "base/writer.h"

#define EXPORT_FORMATS(X) X(html) X(svg) X(folded) X(pprof) X(json) X(csv) X(massif)

/* What to export. The caller owns all of it. */
struct export_request {
    struct selection *selection;
    /* For one tree or a picture. The old side is NULL unless two are compared. */
    struct view *views[SIDES];
    const struct view_tree *trees[SIDES]; /* that --at chose; a picture of one side may have none */
    struct tree_choice at[SIDES];
    bool has_threshold;
    double threshold;
    bool shows_command;
    /* As the user named them, so that a picture can leave their folders out. */
    const char *const *operands;
    size_t operand_count;
    const char *baseline;
    struct warnings *warnings;
};

/* What a format shows, and so what must be loaded for it. */
enum export_content {
    CONTENT_TABLE,   /* the total of every tree */
    CONTENT_TREE,    /* one tree */
    CONTENT_PROFILE, /* every tree, as written */
    CONTENT_PICTURE, /* every tree, and their owners */
};

struct export_format {
    const char *name;
    const char *endings; /* of file names, joined by spaces */
    const char *purpose; /* for --help */
    const char *unused;  /* the options that have no effect on it, joined by spaces */
    enum export_content content;
    bool takes_baseline;
    bool is_gzipped; /* by definition; the caller compresses it */
    /* Only memory can fail once it has begun to write. A failure to write stays in the writer. */
    msprint_error *(*write)(const struct export_request *request, struct writer *out);
};

#define EXPORT_DECLARATION(name) extern const struct export_format export_##name;
EXPORT_FORMATS(EXPORT_DECLARATION)
/* NULL ends it. */
extern const struct export_format *const export_formats[];

/* NULL if no format fits. A final ".gz" does not count. */
const struct export_format *export_format_of_path(const char *path);

/* What the selected figures count. In a profile with no lifetimes, none of them is live. */
enum count export_count(const struct selection *selection);
/* Whether the profile has that count, by the same rule. */
bool export_has_count(const struct selection *selection, enum count count);

/* For a file that is sent on: only the program's base name, unless the request shows commands. */
struct text export_command(const struct export_request *request, const msprint_profile *profile);

/* The sites run from the allocator outward. There is at least one, and they last for the call. */
typedef msprint_error *stack_visitor(void *context, const struct sample *sample,
                                     const uint32_t *sites, size_t depth);
/*
 * Visits the samples of a side's tree, of all counts, that the filters keep. A stack ends in a lump
 * where it falls below the request's threshold, and an empty one gets the site "(unattributed)".
 */
msprint_error *export_visit_stacks(const struct export_request *request, enum side side,
                                   stack_visitor *visit, void *context);

/* For a format that holds the warnings: completes them, once it has read its trees. */
msprint_error *export_complete_warnings(const struct export_request *request);

#endif
