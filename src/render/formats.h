/* The formats of `msprint export`: one table, and a file for each, export_NAME.c. */
#ifndef RENDER_FORMATS_H
#define RENDER_FORMATS_H

#include "analyze/history.h"
#include "analyze/view.h"
#include "base/number.h"
#include "base/writer.h"

/* What to export. The caller owns all of it. */
struct export_request {
    const msprint_profile *profile;
    const struct tree *tree; /* the one that --at chose; a picture may have none */
    const struct owner_rules *rules;
    bool has_threshold;
    double threshold;
    const struct warnings *warnings;
    /* For pictures only. */
    struct owners *owners;
    const struct history *history;
};

/* On failure it has written nothing. A failure of the writing itself stays in the writer. */
typedef msprint_error *export_writer(const struct export_request *request, struct writer *out);

export_writer export_html, export_svg, export_folded, export_pprof, export_json, export_csv,
    export_massif;

/* What a format shows, and so what must be loaded for it. */
enum export_content {
    CONTENT_TABLE,   /* no tree */
    CONTENT_TREE,    /* one tree, settled */
    CONTENT_PROFILE, /* every tree, as written */
    CONTENT_PICTURE, /* every tree, settled, and the history of its owners */
};

struct export_format {
    const char *name;
    const char *endings; /* of file names, joined by spaces */
    enum export_content content;
    bool is_gzipped; /* by definition; the caller compresses it */
    export_writer *write;
};

/* A row without a name ends it. */
extern const struct export_format export_formats[];

/* Both return NULL if no format fits. A final ".gz" in the path does not count. */
const struct export_format *export_format_named(const char *name);
const struct export_format *export_format_of_path(const char *path);

/* As Massif writes it: 0x10A3F. */
struct numeral export_address(uint64_t address);

#define EXPORT_FILTER_NOTE "the trees are filtered; the snapshots' totals are still the whole run's"

#endif
