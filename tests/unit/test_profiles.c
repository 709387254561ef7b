#include "support/unit.h"

#include "base/temporary.h"
#include "parse/profiles.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* More than one round of files. File N has a heap of N bytes. */
enum { FILES = 600, DAMAGED = 7, PATH_SIZE = 4096 };

static struct buffer folder;

static void name_file(char *path, unsigned number)
{
    (void)snprintf(path, PATH_SIZE, "%s/%03u", folder.data, number);
}

static int create_files(void **state)
{
    (void)state;
    buffer_format(&folder, "%s/profiles-XXXXXX", temporary_directory());
    assert_non_null(mkdtemp(folder.data));
    for (unsigned i = 0; i < FILES; i++) {
        char path[PATH_SIZE];
        name_file(path, i);
        FILE *file = fopen(path, "w");
        assert_non_null(file);
        (void)fprintf(
            file, "desc: (none)\ncmd: a\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=%u\n%s", i,
            i == DAMAGED ? "" : "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n");
        assert_int_equal(fclose(file), 0);
    }
    return 0;
}

static int remove_files(void **state)
{
    (void)state;
    for (unsigned i = 0; i < FILES; i++) {
        char path[PATH_SIZE];
        name_file(path, i);
        (void)unlink(path);
    }
    int result = rmdir(folder.data);
    buffer_deinit(&folder);
    return result;
}

static msprint_error *note_peak(void *context, struct profile_file *file,
                                struct collector *collector, msprint_error *failure)
{
    (void)context;
    *(uint64_t *)file->state += failure ? UINT64_MAX : profile_peak(collector->profile);
    error_destroy(failure);
    return NULL;
}

static msprint_error *expect_next(void *context, struct profile_file *file)
{
    uint64_t *next = context;
    assert_int_equal(file->visit_count, 1);
    assert_int_equal(*(uint64_t *)file->state, *next == DAMAGED ? UINT64_MAX : *next);
    ++*next;
    return NULL;
}

TEST(files_end_in_order_on_any_number_of_threads)
{
    for (unsigned threads = 1; threads <= 4; threads++) {
        uint64_t next = 0;
        struct profile_visitor visitor = {.context = &next,
                                          .state_size = sizeof(uint64_t),
                                          .visit = note_peak,
                                          .end_file = expect_next};
        assert_ok(profiles_visit(&(const char *){folder.data}, 1,
                                 &(struct read_options){.threads = threads}, &visitor));
        assert_int_equal(next, FILES);
    }
}

static msprint_error *count_until_failure(void *count, struct profile_file *file,
                                          struct collector *collector, msprint_error *failure)
{
    (void)file;
    *(size_t *)count += collector != NULL;
    return failure;
}

TEST(a_serial_visitor_stops_at_its_first_error)
{
    size_t count = 0;
    struct profile_visitor visitor = {.context = &count, .visit = count_until_failure};
    assert_fails(profiles_visit(&(const char *){folder.data}, 1,
                                &(struct read_options){.threads = 4}, &visitor),
                 "/007:");
    assert_int_equal(count, DAMAGED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_end_in_order_on_any_number_of_threads),
        cmocka_unit_test(a_serial_visitor_stops_at_its_first_error),
    };
    return cmocka_run_group_tests(tests, create_files, remove_files);
}
