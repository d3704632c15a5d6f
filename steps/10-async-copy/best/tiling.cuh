/* How the work is cut up, and what a block keeps in shared memory. */

enum { QUAD = 4, SLAB = 16, GROUP = 4 * WARP }; /* wgmma dictates these */
enum { ROOM = 222 << 10 };                      /* of Hopper's 227 KB, beside a Control */

/* Enough to hide DRAM's latency. A longer queue is served no faster. */
enum { BYTES_IN_FLIGHT = 72 << 10 };

/* Writes among the reads cost more than their bytes, so the results of many tiles wait in shared
 * memory and go together. */
enum { HELD_BYTES = 52 << 10 };

/* A thread keeps its pixels' sums for all the spectra in registers, so the cube is read once. */
template <int FRAGMENT_COUNT> struct Tiling {
    static constexpr int FRAGMENTS = FRAGMENT_COUNT;       /* of 8 spectra each */
    static constexpr int HALVES = FRAGMENTS <= 16 ? 2 : 1; /* an mma takes two pixels of a quad */
    static constexpr int PIXELS = 2 * HALVES, SUMS = 4 * HALVES * FRAGMENTS;
    /* The warpgroups that compute. Two keep up with DRAM to 64 spectra. A third leaves 160
     * registers each, which is room for 100 sums. */
    static constexpr int CONSUMERS = FRAGMENTS > 8 && SUMS <= 100 ? 3 : 2;
    static constexpr int REGISTERS = CONSUMERS == 3 ? 160 : 232;
    static constexpr int THREADS = (CONSUMERS + 1) * GROUP;
    static constexpr int TILE = CONSUMERS * GROUP / QUAD * PIXELS;

    /* One slab of the library, in the order that wgmma reads: the high parts, and then the low. */
    typedef unsigned Weights[2 * FRAGMENTS][2][WARP];

    /* The library comes from L2 with each slab of the cube, so it need not fit here whole. */
    struct __align__(1024) Stage
    {
        float cube[TILE / LINE][SLAB][LINE];
        Weights weights;
    };

    struct __align__(16) Results
    {
        float scores[TILE];
        uint8_t labels[TILE];
        int tile[CONSUMERS * GROUP / WARP]; /* each warp's own note of it */
    };

    static constexpr int HELD = HELD_BYTES / sizeof(Results);
    static constexpr int STAGES = (ROOM - HELD_BYTES) / sizeof(Stage);
    static constexpr int WANTED = BYTES_IN_FLIGHT / sizeof(Stage::cube);
    static constexpr int AHEAD = WANTED < STAGES ? WANTED : STAGES - 1;
    static_assert(AHEAD >= 1, "the ring needs a stage to fill and one to compute on");

    struct Memory {
        Stage ring[STAGES];
        Results held[HELD];
    };

    /* A stage is filled by the producer and emptied by the consumers, and so round the ring. */
    struct Control {
        Mbarrier filled[STAGES], emptied[STAGES];
        int tile[STAGES]; /* that each stage is part of, or NO_TILE at the end */
        Tally tally;
    };

    struct Place {
        int stage, lap;

        __device__ void advance(void)
        {
            lap += stage == STAGES - 1;
            stage = stage == STAGES - 1 ? 0 : stage + 1;
        }
    };
};

enum { NO_TILE = -1 };

/* The start of `scratch`. Each launch leaves it zero. The packed library follows it. */
struct __align__(256) Counters
{
    unsigned tickets; /* for tiles, beyond each block's first */
    unsigned gate;    /* 1 once the tally is clear, and 1 more for each block that has seen that */
};
