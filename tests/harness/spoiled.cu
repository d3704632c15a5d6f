/* Step 06 with one thing in its result spoiled, a variant for each. checker.c runs it. */
#define HAS_VARIANTS
#include "../../steps/06-fusion/step.cu"

enum Spoil {
    NOT_A_NUMBER,
    UNWRITTEN,
    LABEL,
    SCORE,
    COUNT_UP,
    COUNT_DOWN,
    LOWEST,
    HIGHEST,
    LAST_COLUMN,
    VOID
};

__global__ void spoil_result(Spoil spoil, uint8_t *labels, float *scores, Tally *tally, Shape shape)
{
    size_t pixel = 0; /* the one with the most certain match */
    for (size_t other = 1; other < shape.pixels; other++)
        if (scores[other] > scores[pixel])
            pixel = other;
    int label = labels[pixel];

    if (spoil == NOT_A_NUMBER)
        scores[pixel] = NAN;
    if (spoil == UNWRITTEN)
        labels[pixel] = 0;
    if (spoil == LABEL)
        labels[pixel] = label % shape.classes + 1;
    if (spoil == SCORE)
        scores[pixel] -= 1e-4F;
    if (spoil == VOID)
        labels[pixel] = LABEL_VOID;
    tally->count[label] += (spoil == COUNT_UP) - (spoil == COUNT_DOWN);
    tally->lowest[label] -= spoil == LOWEST;
    tally->highest[label] -= spoil == HIGHEST;
    for (size_t y = 0; spoil == LAST_COLUMN && y < shape.height; y++)
        scores[(y + 1) * shape.width - 1] = -1;
}

#define ADD_SPOILED(name, spoil)                                                                   \
    step.launch = [](const Job *job) {                                                             \
        launch(job);                                                                               \
        spoil_result<<<1, 1>>>(spoil, job->labels, job->scores, job->tally, job->shape);           \
    };                                                                                             \
    add_variant(list, name, "spoiled", step)

/* Never launches the last block, so its pixels keep what the harness put there. */
static void launch_short(const Job *job)
{
    clear_tally<<<1, LABELS>>>(job->tally);
    classify<<<job->shape.plane / PIXELS / THREADS - 1, THREADS>>>(
        job->cube, job->library, job->labels, job->scores, job->tally, job->shape);
}

static void add_variants(StepList *list, Step step)
{
    ADD_SPOILED("nan", NOT_A_NUMBER);
    ADD_SPOILED("unwritten", UNWRITTEN);
    ADD_SPOILED("label", LABEL);
    ADD_SPOILED("score", SCORE);
    ADD_SPOILED("void", VOID);
    ADD_SPOILED("count-up", COUNT_UP);
    ADD_SPOILED("count-down", COUNT_DOWN);
    ADD_SPOILED("lowest", LOWEST);
    ADD_SPOILED("highest", HIGHEST);
    ADD_SPOILED("last-column", LAST_COLUMN);
    step.launch = launch_short;
    add_variant(list, "short-grid", "spoiled", step);
}
