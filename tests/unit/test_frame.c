#include "analyze/symbols.h"
#include "model/code_table.h"
#include "support/unit.h"

#include <stdlib.h>

static void splits(const char *label, const char *name, const char *location)
{
    struct frame frame = frame_parse(text_of(label));
    struct buffer out = {0};
    frame_short_name(&frame, &out);
    assert_text(buffer_text(&out), text_of(name));
    buffer_truncate(&out, 0);
    symbol_write_location(&(struct symbol){TEXT("f"), frame.file, frame.object, frame.line, 0},
                          &out);
    assert_text(buffer_text(&out), text_of(location));
    buffer_deinit(&out);
}

#define SHORTENS(symbol, name) splits(" 0x10: " symbol " (a.c:1)", name, "a.c:1")

TEST(the_location_is_found_from_the_right)
{
    splits(" 0x1: f(int) (in /opt/a (1)/lib.so)", "f", "lib.so");
    splits(" 0x1: (below main) (libc.h:58)", "(below main)", "libc.h:58");
    splits(" 0x1: (below main)", "(below main)", "");
    splits(" 0x1: (within /bin/a)", "???", "a");
    splits(" 0x1: ???", "???", "");
    splits(" 0x1: f(a::b)", "f", "");
    splits(" 0x1: write (mod.rs:0)", "write", "mod.rs");
    splits(" free <text> (here)", "free <text> (here)", "");
}

TEST(lumps_are_known_in_every_spelling)
{
    assert_int_equal(frame_parse(TEXT(" in 1 place, below massif's threshold (01.00%)")).places, 1);
    assert_int_equal(frame_parse(TEXT(" in 5 places, all below massif's threshold (1)")).places, 5);
    assert_true(
        frame_parse(TEXT(" in 2+ places, all below ms_print's threshold (01.00%)")).is_lump);
    assert_false(frame_parse(TEXT(" in 3 parts")).is_lump);
}

TEST(suffixes_go)
{
    SHORTENS("main+69", "main");
    SHORTENS("__libc_start_main@@GLIBC_2.34", "__libc_start_main");
    SHORTENS("encode.isra.0", "encode");
    SHORTENS("write_it.10", "write_it");
    SHORTENS("write_it.10.constprop.0", "write_it");
    SHORTENS("main.init.0", "main.init.0");
    SHORTENS("app::f(int) [clone .isra.0] [clone .cold]", "app::f");
    SHORTENS("words::main::h0123456789abcdef", "words::main");
    SHORTENS("app::name[abi:cxx11]() const", "app::name");
}

TEST(cpp_loses_its_types)
{
    SHORTENS("double& std::vector<double, std::allocator<double> >::emplace_back<double>(double&&)",
             "std::vector::emplace_back");
    SHORTENS("std::enable_if<(1)<(2)&&((3)>(2))&&(3)>=(2), void>::type app::f<int (*)(char)>(int)",
             "app::f");
    SHORTENS("decltype (({parm#1}.x)()) app::get<A>(A&)", "app::get");
    SHORTENS("unsigned char* (anonymous namespace)::grab<4>(int)", "(anonymous namespace)::grab");
    SHORTENS("void (*app::pick(int))(char)", "app::pick");
    SHORTENS("non-virtual thunk to A::~A()", "A::~A");
    SHORTENS("main::{lambda(int)#2}::operator()(int) const", "main::{lambda#2}::operator()");
    SHORTENS("A::f(int) const::{lambda()#1}::operator()() const", "A::f::{lambda#1}::operator()");
    SHORTENS("_M_create_node<const std::pair<int, int>&>", "_M_create_node");
}

TEST(operators_keep_their_signs)
{
    SHORTENS("operator()", "operator()");
    SHORTENS("operator new[](unsigned long)", "operator new[]");
    SHORTENS("std::ostream& app::operator<< <int>(std::ostream&, int)", "app::operator<<");
    SHORTENS("bool operator< <A>(A, A)", "operator<");
    SHORTENS("A::operator->() const", "A::operator->");
    SHORTENS("std::map<int, int>::operator[](int const&)", "std::map::operator[]");
    SHORTENS("A::operator bool() const", "A::operator bool");
    SHORTENS("operator_table(int)", "operator_table");
}

TEST(rust_keeps_its_paths)
{
    SHORTENS("<alloc::raw_vec::RawVecInner<_>>::reserve::grow::<alloc::alloc::Global>",
             "alloc::raw_vec::RawVecInner::reserve::grow");
    SHORTENS("<a::List<T> as core::clone::Clone>::clone", "<a::List as core::clone::Clone>::clone");
    SHORTENS("map_or_else<&str, fn(&str) -> [u8; 4]>", "map_or_else");
    SHORTENS("std::rt::lang_start::{{closure}}", "std::rt::lang_start::{{closure}}");
    SHORTENS("{closure#0}<i32, ()>", "{closure#0}");
}

TEST(a_file_that_programs_name_too_is_the_runtimes_only_in_a_shared_object)
{
    const struct text labels[] = {TEXT(" 0x10: walk (glob.c:1)"),
                                  TEXT(" 0x4900000: walk (glob.c:1)")};
    struct frames frames = {0};
    uint32_t numbers[COUNT_OF(labels)];
    assert_ok(frames_add_labels(&frames, labels, COUNT_OF(labels), numbers));
    assert_ok(frames_complete(&frames));
    assert_int_equal(frames.list[numbers[0]].code, CODE_OWN);
    assert_int_equal(frames.list[numbers[1]].code, CODE_RUNTIME);
    frames_deinit(&frames);
}

TEST(the_code_table_finds_a_pattern_however_it_starts)
{
    static const struct {
        const char *subject;
        enum evidence evidence;
        bool is_there;
    } cases[] = {
        {"malloc", NAME, true},
        {"Malloc", NAME, false},
        {"mallocs", NAME, false},
        {"malloc", SOURCE, false},
        {"operator new[]", NAME, true},
        {"s-memory.adb", SOURCE, true},
        {"x-memory.adb", SOURCE, false},
        {"vector.tcc", COMMON_HEADER, true},
        {"vector.tcc.in", COMMON_HEADER, false},
        {"/opt/Qt/a.h", RUNTIME_PATH, true},
        {"\xc3\xa9/vendor/a.c", THIRD_PARTY_PATH, true},
        {"", THIRD_PARTY_PATH, false},
    };
    struct code_table *table;
    assert_ok(code_table_create(&table));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(code_table_has(table, cases[i].evidence, text_of(cases[i].subject)),
                         cases[i].is_there);
    free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_location_is_found_from_the_right),
        cmocka_unit_test(lumps_are_known_in_every_spelling),
        cmocka_unit_test(suffixes_go),
        cmocka_unit_test(cpp_loses_its_types),
        cmocka_unit_test(operators_keep_their_signs),
        cmocka_unit_test(rust_keeps_its_paths),
        cmocka_unit_test(a_file_that_programs_name_too_is_the_runtimes_only_in_a_shared_object),
        cmocka_unit_test(the_code_table_finds_a_pattern_however_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
