#include "support/unit.h"

#include "record/objects.h"

static void a_log_gives_each_object_once_with_its_bias(void **state)
{
    (void)state;
    struct objects objects = {0};
    struct text log = TEXT("Reading syms from /a b/prog-- x\n"
                           "   svma 0x0000001080, avma 0x0000109080\n"
                           "Reading syms from /unreadable.so\n"
                           "Reading syms from /lib.so\n"
                           "   svma 0x0000003000, avma 0x0000001000\n"
                           "   svma 0x0000001000, avma 0x0000009000\n"
                           "Reading syms from /cut.so\n"
                           "   svma 0x00000");
    for (int times = 0; times < 2; times++)
        for (struct text rest = log; rest.length;)
            assert_null(objects_read_line(&objects, text_split(&rest, '\n')));
    assert_int_equal(objects.keys.count, 2);
    assert_string_equal(objects_get(&objects, 0).path, "/a b/prog-- x");
    assert_int_equal(objects_get(&objects, 0).bias, 0x108000);
    assert_string_equal(objects_get(&objects, 1).path, "/lib.so");
    assert_int_equal(objects_get(&objects, 1).bias + 0x3000, 0x1000);
    objects_deinit(&objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_gives_each_object_once_with_its_bias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
