# Every step beside the yardsticks.
load "rungs.gp"
set title sprintf("Time to classify a %s cube (%.0f MB)", text("size", "step10"), \
    number("bytes", "yardsticks/read") / 1e6)
load "bars.gp"
