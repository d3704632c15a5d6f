/* The one warp of a block that takes tiles, and has the copy engine fill the ring with them. */

/* `landed` follows AHEAD stages behind `place`. */
template <class T>
__device__ __forceinline__ void request_tile(typename T::Stage *ring, typename T::Control *control,
                                             typename T::Place *place, typename T::Place *landed,
                                             int tile, const TensorMap *cube, const Job &job)
{
    auto *weights = (const typename T::Weights *)((Counters *)job.scratch + 1);
    for (int band = 0; band < job.shape.bands; band += SLAB, place->advance(), landed->advance()) {
        typename T::Stage *stage = &ring[place->stage];
        Mbarrier *filled = &control->filled[place->stage];
        mbarrier_wait(&control->emptied[place->stage], place->lap - 1);
        mbarrier_wait(&control->filled[landed->stage], landed->lap);
        if (threadIdx.x % WARP == 0)
            control->tile[place->stage] = tile;
        copy_box(stage->cube, cube, band, tile * (T::TILE / LINE), filled);
        copy_bulk(stage->weights, weights++, sizeof *weights, filled);
        mbarrier_arrive_after_copies(filled, sizeof stage->cube + sizeof *weights);
    }
}

/* Some multiprocessors get more bandwidth than others, so tiles go to whichever asks first. */
template <class T>
__device__ __forceinline__ void produce(typename T::Stage *ring, typename T::Control *control,
                                        const TensorMap *cube, const Job &job)
{
    Counters *counters = (Counters *)job.scratch;
    int tiles = (int)((job.shape.plane + T::TILE - 1) / T::TILE);
    typename T::Place place = {0, 0}, landed = {T::STAGES - T::AHEAD, -1};
    for (int tile = blockIdx.x; tile < tiles;) {
        int next = 0;
        if (threadIdx.x % WARP == 0) /* early, so that the copies hide its latency */
            next = gridDim.x + atomicAdd(&counters->tickets, 1);
        request_tile<T>(ring, control, &place, &landed, tile, cube, job);
        tile = __shfl_sync(ALL_LANES, next, 0);
    }
    mbarrier_wait(&control->emptied[place.stage], place.lap - 1);
    if (threadIdx.x % WARP == 0)
        control->tile[place.stage] = NO_TILE;
    mbarrier_arrive(&control->filled[place.stage]);
}
