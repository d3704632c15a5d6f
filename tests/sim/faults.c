/* Each kind of fault, and none in sound programs. */
#include "base/numbers.h"
#include "sim/simulated.h"

#define FAULTS "tests/sim/programs/faults.cu"

static const struct {
    const char *name, *title, *detail;
} SCENARIOS[] = {
    {"far_before", "out of bounds", "at byte -400000000 of \"values\", which has 256"},
    {"unsigned_wrap", "out of bounds", "at byte 17179869180 of \"values\""},
    {"past_static_shared", "out of bounds", "thread 32 of block 0 writes 4 bytes at byte 128"},
    {"past_dynamic_shared", "out of bounds", "byte 64 of \"dynamic\", which has 64"},
    {"past_local", "out of bounds", "uses index 4"},
    {"constant_write", "a write to constant memory", "\"table\""},
    {"half_aligned", "misaligned", "writes 16 bytes at byte 8"},
    {"between_blocks", "data race in global", "thread 0 of block 1 writes it"},
    {"write_after_read", "data race in global", "thread 0 of block 0 reads it"},
    {"clear_then_atomic", "data race in shared", "thread 1 of block 0 atomically updates"},
    {"byte_in_word", "data race in global", "writes byte 3"},
    {"outside_the_sync", "data race in global", "thread 16 of block 0 reads"},
    {"left_by_last_block", "uninitialised shared", "thread 0 of block 1 reads"},
    {"wait_without_barrier", "data race in shared", "thread 0 of block 0 copies it"},
    {"never_committed", "before its wait", "is still copying"},
    {"two_barriers", "barrier that not all", "thread 32 of block 0 waits at this one"},
    {"shuffle_in_branch", "shuffle that not all", "thread 16 of block 0 has gone on"},
    {"not_in_mask", "missing from its own mask", "thread 16 of block 0"},
    {"half_an_mma", "mma that not all", "only 16 threads"},
    {"null_pointer", "host pointer", "writes 4 bytes"},
    {"trap", "__trap()", "thread 0 of block 0"},
    {"assertion", "failed assertion", "thread 5 of block 0"},
#ifdef __x86_64__ /* other processors do not trap */
    {"divide_by_zero", "division by zero", "thread 0 of block 0"},
#endif
    {"after_free", "host pointer", "has been freed"},
    {"host_static", "host pointer", "kernel set_first"},
    {"empty_grid", "GPU would refuse", "No dimension may be 0"},
    {"tall_grid", "GPU would refuse", "1 x 65536 x 1 blocks"},
    {"over_bounds", "GPU would refuse", "__launch_bounds__ promises 64"},
    {"static_and_dynamic", "GPU would refuse", "49156 bytes"},
    {"over_the_card", "GPU would refuse", "262144 bytes"},
    {"long_copy", "copy or fill that is out of bounds", "20 bytes"},
    {"swapped_copy", "host pointer", "the destination"},
};

Test(faults, each_is_named_with_its_lines_even_if_the_program_never_asks)
{
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
        Outcome run = run_simulated(FAULTS, SCENARIOS[i].name);
        assert_status(run, 1);
        EXPECT_CONTAINS(run.err, SCENARIOS[i].title);
        EXPECT_CONTAINS(run.err, SCENARIOS[i].detail);
        const char *mark = text_of(" %s */", SCENARIOS[i].name);
        cr_expect_gt(expect_lines_named(run.err, FAULTS, mark), 0, "%s", mark);
    }
}

static void expect_sound(const char *name, int scenarios)
{
    Outcome run = run_simulated(text_of("tests/sim/programs/%s.cu", name), "");
    assert_status(run, 0);
    cr_expect_str_eq(run.out, text_of("ran %d\n", scenarios));
    cr_expect_str_empty(run.err);
}

Test(faults, none_in_the_ways_that_cuda_is_written)
{
    expect_sound("language", 7);
}

Test(faults, none_in_what_threads_do_together)
{
    expect_sound("warps", 6);
}

Test(faults, none_in_the_runtime_calls)
{
    expect_sound("runtime", 5);
}

Test(faults, one_in_a_step_ends_it_with_exit_code_1_and_no_counters)
{
    copy_checkout();
    Outcome run =
        in_copy("sed 's/load4(values, &[a-z]*\\[/&1 + /' steps/05*/step.cu >exercise05.cu "
                "&& make -s exercise05 && ./exercise05 --counters counters.csv");
    assert_status(run, 1);
    EXPECT_CONTAINS(run.err, "misaligned");
    EXPECT_CONTAINS(run.err, "exercise05.cu:"); /* the caller of load4(), not ladder.h */
    EXPECT_CONTAINS(run.err, "load4(values, &cube[1 + ");
    EXPECT_LACKS(run.out, "PASS");
    cr_expect(!file_exists(temp_path("copy/counters.csv")));
}
