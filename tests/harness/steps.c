/* Every step, from the command line. `make check` covers the awkward shapes. */
#include "base/numbers.h"
#include "support/support.h"

#include <math.h>

enum { LAST_STEP = 11 };

/* Spectra 1 and 3 point the same way, and no spectrum has anything in the third band. */
static void write_tricky_scene(void)
{
    static const float pixels[][3] = {
        {4, 3, 0},    /* 0.96 against spectra 1 and 3 */
        {0, 9, 0},    /* 1 against spectrum 2 */
        {0, 0, 7},    /* 0 against all, but not void */
        {-3, -4, 2},  /* -2 at best, which padding with zeros would beat */
        {-1, -2, -3}, /* no energy */
        {1, NAN, 1},  /* made void when it is loaded */
        {3e-19F, 4e-19F, 0}, {3e18F, 4e18F, 0}, /* the ends of the range */
    };
    write_bytes(temp_path("scene.img"), pixels, sizeof pixels);
    write_text(temp_path("scene.hdr"), "ENVI\nsamples = 4\nlines = 2\nbands = 3\ndata type = 4\n"
                                       "interleave = bip\nbyte order = 0\n");
    write_text(temp_path("library.csv"),
               "wavelength,grass,water,more grass\n400,3,0,6\n500,4,2,8\n600,0,0,0\n");
}

static void expect_answers(const char *options, const uint8_t labels[8], const float scores[8])
{
    write_tricky_scene();
    for (int step = 0; step <= LAST_STEP; step++) {
        assert_status(run_command("./step%02d --cube \"$T/scene.hdr\" --library \"$T/library.csv\" "
                                  "--labels \"$T/labels\" --scores \"$T/scores\" %s",
                                  step, options),
                      0);
        size_t size = 0;
        const char *got_labels = read_file(temp_path("labels"), &size);
        cr_assert_eq(size, 8);
        const float *got_scores = (const float *)read_file(temp_path("scores"), &size);
        cr_assert_eq(size, 8 * sizeof(float));
        for (int i = 0; i < 8; i++) {
            cr_expect_eq((uint8_t)got_labels[i], labels[i], "step %d, pixel %d", step, i);
            cr_expect_float_eq(got_scores[i], scores[i], 1e-4, "step %d, pixel %d", step, i);
        }
    }
}

Test(steps, give_the_answers_worked_out_on_paper)
{
    expect_answers("", (uint8_t[]){1, 2, 254, 254, 255, 255, 1, 1},
                   (float[]){0.96F, 1, 0, -2, 0, 0, 1, 1});
}

Test(steps, honour_skip_and_threshold)
{
    expect_answers("--skip 1,2 --threshold 0.79", (uint8_t[]){3, 3, 254, 254, 255, 255, 3, 3},
                   (float[]){0.96F, 0.8F, 0, -2.5F, 0, 0, 1, 1});
}

Test(steps, pass_on_random_shapes)
{
    for (uint32_t trial = 0; trial < 3 * (LAST_STEP + 1); trial++)
        assert_status(run_command("./step%02u --size %ux%ux%u --classes %u --seed %u --once",
                                  trial % (LAST_STEP + 1), 1 + random_bits(1, trial) % 40,
                                  1 + random_bits(2, trial) % 12, 1 + random_bits(3, trial) % 50,
                                  1 + random_bits(4, trial) % 253, trial),
                      0);
}

Test(steps, step_00_joins_its_chunks)
{
    Outcome run = run_command("OMP_NUM_THREADS=1 ./step00 --size 331x101x97 --classes 3");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "PASS: all 33431 pixels");
}

Test(steps, say_how_much_was_checked)
{
    const char *command = "./step00 --size 400x200x4 --classes 2 --once --check";
    EXPECT_CONTAINS(run_command("%s all", command).out, "PASS: all 80000 pixels");
    EXPECT_CONTAINS(run_command("%s sample", command).out, "a sample of 69632 of 80000");
    EXPECT_CONTAINS(run_command("%s none", command).out, "NOT CHECKED");
}

Test(steps, without_a_gpu_simulate_and_say_why_unless_told_not_to)
{
    Outcome run = run_command("CUDA_VISIBLE_DEVICES= ./step05 --size 8x8x8");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "Simulating, because");
    EXPECT_CONTAINS(run.out, "steps/05-multi-element/README.md");
    EXPECT_CONTAINS(run.out, "make step06");
    EXPECT_LACKS(run.out, " ms");
    assert_status(run_command("CUDA_VISIBLE_DEVICES= ./step05 --gpu"), 3);
}

Test(steps, a_variant_that_cannot_take_a_size_says_why)
{
    Outcome run = run_command("./step07 --variant constant --size 2x2x300");
    assert_status(run, 3);
    EXPECT_CONTAINS(run.err, "64 KB");
}

Test(steps, a_large_simulation_is_announced)
{
    Outcome run = run_command("./step06 --sim --size 224x200x224 --classes 1 --check none");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "will take about");
    EXPECT_CONTAINS(run.out, "./step00");
}

Test(steps, help_lists_the_variants)
{
    Outcome run = run_command("./step03 --help");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "swapped");
    EXPECT_CONTAINS(run.out, "original");
}

Test(steps, bad_usage_is_named)
{
    static const char *const cases[][2] = {
        {"--frobnicate", "unknown option"},
        {"scene.hdr", "unknown option"},
        {"--size", "needs a value"},
        {"--csv --sim", "needs a value"},
        {"--size 3x4", "WxHxB"},
        {"--size 3x4x5x6", "WxHxB"},
        {"--size 0x4x5", "WxHxB"},
        {"--size -1x4x5", "WxHxB"},
        {"--size 1x1x4097", "4096 bands"},
        {"--size 65536x32768x1", "2147483647 pixels"},
        {"--classes 0", "1 to 253"},
        {"--classes 254", "1 to 253"},
        {"--seed 4294967296", "--seed"},
        {"--threshold 0", "--threshold"},
        {"--threshold 1.01", "--threshold"},
        {"--threshold nan", "--threshold"},
        {"--threshold 0,9", "--threshold"},
        {"--skip 65", "1 to 64"},
        {"--gpu --sim", "cannot be used"},
        {"--sim=1", "takes no value"},
        {"--variant none", "no variant"},
        {"--check most", "all, sample or none"},
        {"--cube a.hdr", "--library"},
        {"--library a.csv", "--cube"},
        {"--cube a --library b --seed 2", "built-in scene"},
        {"--variant all --labels \"$T/x\"", "one variant"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome run = run_command("./step05 %s", cases[i][0]);
        assert_status(run, 2);
        EXPECT_CONTAINS(run.err, cases[i][1]);
    }
}
