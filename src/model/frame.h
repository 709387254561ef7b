/* The parts of a node's label. */
#ifndef MODEL_FRAME_H
#define MODEL_FRAME_H

#include "base/buffer.h"

/* The texts point into the label, and are empty where it does not say. */
struct frame {
    struct text function; /* empty for "???" */
    struct text file;
    struct text object;
    uint64_t line;
    uint64_t address;
    uint64_t places; /* how many siblings a lump stands for */
    bool has_address;
    bool is_lump;
};

struct frame frame_parse(struct text label);

/*
 * Appends the function without its return type, template arguments, parameters, clone suffix or
 * hash; "???" if it has none. A label that is free text stays as it is.
 */
void frame_short_name(const struct frame *frame, struct buffer *out);
/* Appends "file:line", the file alone if the line is 0, else the object, else nothing. */
void frame_location(const struct frame *frame, struct buffer *out);

/* What follows the last slash. */
struct text path_base_name(struct text path);

#endif
