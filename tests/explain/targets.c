/* make diffNN, ptxNN, sassNN and profileNN. */
#include "sim/simulated.h"

Test(learning, diff_shows_what_a_step_changed, .init = copy_checkout)
{
    Outcome run = in_copy("make -s diff03");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "--- steps/02-");
    EXPECT_CONTAINS(run.out, "+++ steps/03-");
    EXPECT_CONTAINS(run.out, "+        .cube = CUBE_BY_BAND,");
}

Test(learning, targets_that_need_nvcc_say_so, .init = copy_checkout)
{
    const char *targets[] = {"ptx05", "sass05", "profile05"};
    for (int i = 0; i < 3; i++) {
        Outcome run = in_copy(text_of("make -s %s", targets[i]));
        assert_status(run, 2);
        EXPECT_CONTAINS(run.err, text_of("make %s needs nvcc", targets[i]));
    }
}

Test(learning, ptx_and_sass_show_what_nvcc_made, .init = copy_checkout)
{
    const char *make = text_of("make -s NVCC=%s ARCH=sm_80", nvcc_or_skip());
    EXPECT_CONTAINS(in_copy(text_of("%s ptx05", make)).out, "ld.global.v4");

    Outcome missing = in_copy(text_of("%s sass03 NVDISASM=./absent", make));
    assert_status(missing, 2);
    EXPECT_CONTAINS(missing.err, "needs nvdisasm");

    write_script(temp_path("copy/show"), "for file; do :; done; head -c 4 \"$file\"\n");
    Outcome shown = in_copy(text_of("%s sass03 NVDISASM=./show", make));
    assert_status(shown, 0);
    EXPECT_CONTAINS(shown.out, "ELF");
    EXPECT_CONTAINS(shown.err, "registers");
}

static Outcome profile_with(const char *ncu)
{
    write_script(temp_path("bin/ncu"), ncu);
    return run_command("PATH=\"$T/bin:$PATH\" tools/profile.sh 03 --variant swapped");
}

Test(learning, profile_asks_for_the_lessons_counters)
{
    Outcome run = profile_with("echo \"$@\"\n");
    assert_status(run, 0);
    EXPECT_CONTAINS(run.out, "sectors_per_request");
    EXPECT_CONTAINS(run.out, "./step03 --gpu --once --variant swapped");
}

Test(learning, profile_says_what_to_do_when_it_is_denied_or_missing)
{
    Outcome denied = profile_with("echo '==ERROR== ERR_NVGPUCTRPERM'; exit 1\n");
    assert_status(denied, 3);
    EXPECT_CONTAINS(denied.err, "NVreg_RestrictProfilingToAdminUsers=0");
    EXPECT_CONTAINS(denied.err, "./step03 --explain");

    Outcome missing = run_command("PATH=\"$T\" tools/profile.sh 03");
    assert_status(missing, 3);
    EXPECT_CONTAINS(missing.err, "not on the PATH");
}
