/* Other tests trust these helpers to see a failure. */
#include "support/support.h"

Test(support, a_command_gives_its_status_and_both_streams)
{
    Outcome run = run_command("echo out; echo err >&2; exit %d", 3);
    cr_expect_eq(run.status, 3);
    cr_expect_str_eq(run.out, "out\n");
    cr_expect_str_eq(run.err, "err\n");
}

Test(support, a_signal_is_not_taken_for_success)
{
    cr_expect_eq(run_command("kill -PIPE $$").status, 128 + 13);
}

Test(support, commands_and_tests_share_a_folder)
{
    write_text(temp_path("a b/c"), "one two one");
    assert_status(run_command("cp \"$T/a b/c\" \"$T/d\""), 0);
    cr_expect_eq(occurrences(read_file(temp_path("d"), NULL), "one"), 2);
    cr_expect(!file_exists(temp_path("e")));
}

Test(support, quoted_text_stays_text)
{
    const char *text = "it's $HOME `and` \"more\"\n\\";
    cr_expect_str_eq(run_command("printf %%s %s", shell_quote(text)).out, text);
}
