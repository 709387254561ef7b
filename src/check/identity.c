#include "check/identity.h"

#include "analyze/view.h"

bool identity_names_differ(const struct run *baseline, const struct run *run)
{
    return !text_equals(command_program(buffer_text(&baseline->command)),
                        command_program(buffer_text(&run->command)));
}

/* The program's own code in the tree of its peak. */
struct functions {
    struct intern names;   /* without scopes, since Valgrind gives none to what was inlined */
    struct text main_file; /* its base name; empty if that is unknown */
};

static msprint_error *add_functions(struct view *view, struct functions *functions)
{
    const struct view_tree *tree;
    uint32_t number;
    if (view->selection->tree_count)
        TRY(view_choose(view, (struct tree_choice){.kind = CHOICE_PEAK}, &tree));
    for (size_t i = 0; i < view->sites.count; i++) {
        const struct site *site = &view->sites.list[i];
        struct text name = text_from(site->name, text_find_last(site->name, ':') + 1);
        if (site->code != CODE_OWN || site->frame->is_nameless || site->is_wrapper)
            continue;
        if (text_equals(name, TEXT("main")))
            functions->main_file = path_base_name(site->frame->file);
        else
            TRY(intern_add(&functions->names, name, &number));
    }
    return NULL;
}

/* The user's filters and window say what to limit, and not which program this is. */
static msprint_error *list_functions(const msprint_profile *profile, struct functions *functions)
{
    struct selection selection;
    struct view view;
    msprint_error *error = selection_init(&selection, profile, &(struct selection_options){0});
    view_init(&view, &selection, &(struct owner_rules){0});
    error = error ? error : add_functions(&view, functions);
    view_deinit(&view);
    selection_deinit(&selection);
    return error;
}

static msprint_error *compare(const struct functions *old, const struct functions *new)
{
    /* The tests of one library may have all their other functions in common. */
    if (old->main_file.length && new->main_file.length &&
        !text_equals(old->main_file, new->main_file))
        return error_create(ERROR_REFUSED, "its main is in %.*s and not in %.*s",
                            TEXT_ARGS(new->main_file), TEXT_ARGS(old->main_file));
    size_t most = (size_t)number_max(old->names.count, new->names.count);
    size_t shared = 0;
    uint32_t number;
    for (size_t i = 0; i < new->names.count; i++)
        shared += intern_find(&old->names, new->names.strings[i], &number);
    return shared > most / 2
               ? NULL
               : error_create(ERROR_REFUSED, "the two peaks share %zu of %zu functions", shared,
                              most);
}

msprint_error *identity_validate(const msprint_profile *baseline, const msprint_profile *profile)
{
    struct functions old = {0};
    struct functions new = {0};
    msprint_error *error =
        error_first(list_functions(baseline, &old), list_functions(profile, &new));
    if (!error)
        error = error_append(
            compare(&old, &new),
            ", so '%.*s' is taken for another program than the baseline's '%.*s', and no rise can "
            "pass; record a baseline of this one",
            TEXT_ARGS(command_program(buffer_text(&profile->header.command))),
            TEXT_ARGS(command_program(buffer_text(&baseline->header.command))));
    intern_deinit(&old.names);
    intern_deinit(&new.names);
    return error;
}
