#include "check/identity.h"

#include "analyze/view.h"

bool identity_names_differ(const struct run *baseline, const struct run *run)
{
    return !text_equals(command_program(buffer_text(&baseline->command)),
                        command_program(buffer_text(&run->command)));
}

/* The program's own code in the tree of its peak. */
struct functions {
    struct intern names;       /* without scopes, since Valgrind gives none to what was inlined */
    struct intern beside_main; /* those of them that are in main's file */
    struct text main_file;     /* its base name; empty if that is unknown */
};

static void functions_deinit(struct functions *functions)
{
    intern_deinit(&functions->names);
    intern_deinit(&functions->beside_main);
}

static msprint_error *add_functions(struct view *view, struct functions *functions)
{
    const struct view_tree *tree;
    uint32_t number;
    if (view->selection->tree_count)
        TRY(view_choose(view, (struct tree_choice){.kind = CHOICE_PEAK}, &tree));
    for (size_t i = 0; i < view->sites.count; i++) {
        const struct site *site = &view->sites.list[i];
        if (site->code == CODE_OWN && text_equals(name_without_scopes(site->name), TEXT("main")))
            functions->main_file = path_base_name(site->frame->file);
    }
    for (size_t i = 0; i < view->sites.count; i++) {
        const struct site *site = &view->sites.list[i];
        struct text name = name_without_scopes(site->name);
        if (site->code != CODE_OWN || site->frame->is_nameless || site->is_wrapper ||
            text_equals(name, TEXT("main")))
            continue;
        TRY(intern_add(&functions->names, name, &number));
        if (text_equals(path_base_name(site->frame->file), functions->main_file))
            TRY(intern_add(&functions->beside_main, name, &number));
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

static msprint_error *compare_names(const struct intern *old, const struct intern *new,
                                    bool shares_main)
{
    size_t most = (size_t)number_max(old->count, new->count) + shares_main;
    size_t shared = shares_main;
    uint32_t number;
    for (size_t i = 0; i < new->count; i++)
        shared += intern_find(old, new->strings[i], &number);
    if (shared > most / 2)
        return NULL;
    return error_create(ERROR_REFUSED, "the two peaks share %zu of %zu functions", shared, most);
}

static msprint_error *compare(const struct functions *old, const struct functions *new)
{
    bool knows_files = old->main_file.length && new->main_file.length;
    bool shares_main = knows_files && text_equals(old->main_file, new->main_file);
    /* The tests of one library may have all their other functions in common. */
    if (knows_files && !shares_main)
        TRY(error_append(compare_names(&old->beside_main, &new->beside_main, false),
                         " of %.*s and %.*s, which have main", TEXT_ARGS(old->main_file),
                         TEXT_ARGS(new->main_file)));
    return compare_names(&old->names, &new->names, shares_main);
}

msprint_error *identity_validate(const msprint_profile *baseline, const msprint_profile *profile)
{
    struct functions old = {.main_file = TEXT("")};
    struct functions new = {.main_file = TEXT("")};
    msprint_error *error =
        error_first(list_functions(baseline, &old), list_functions(profile, &new));
    if (!error)
        error = error_append(
            compare(&old, &new),
            ", so '%.*s' is taken for another program than the baseline's '%.*s', and no rise can "
            "pass; record a baseline of this one",
            TEXT_ARGS(command_program(buffer_text(&profile->header.command))),
            TEXT_ARGS(command_program(buffer_text(&baseline->header.command))));
    functions_deinit(&old);
    functions_deinit(&new);
    return error;
}
