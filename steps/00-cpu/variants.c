/* Step 00's experiment. */
#define HAS_VARIANTS
#include "step.c" /* NOLINT(bugprone-suspicious-include): it is compiled in step.c's place */

/* plain: the problem as it is stated, on one core, a pixel and a spectrum at a time. */
static void launch_plain(const Job *job)
{
    Shape shape = job->shape;
    for (size_t pixel = 0; pixel < shape.pixels; pixel++) {
        float values[MAX_BANDS];
        float energy = 0;
        for (int band = 0; band < shape.bands; band++) {
            values[band] = job->cube[band * shape.plane + pixel];
            if (values[band] > 0)
                energy += values[band] * values[band];
        }

        float best = -FLT_MAX;
        int winner = 0;
        for (int k = 0; k < shape.classes; k++) {
            float sum = 0;
            for (int band = 0; band < shape.bands; band++)
                sum += values[band] * job->library[k * shape.bands + band];
            if (sum > best) {
                best = sum;
                winner = k;
            }
        }

        job->scores[pixel] = energy < FLT_MIN ? 0 : best / sqrtf(energy);
        job->labels[pixel] = job->scores[pixel] >= shape.threshold ? winner + 1 : LABEL_UNMATCHED;
        if (energy < FLT_MIN)
            job->labels[pixel] = LABEL_VOID;
    }
    tally_pixels(job->labels, job->scores, job->tally, shape);
}

static void add_variants(StepList *list, Step step)
{
    step.launch = launch_plain;
    step.library = LIBRARY_BY_CLASS;
    add_variant(list, "plain", "the bare loops, on one core", step);
}
