/* The matrix as one product for each group of projectiles: build, multiply, finish. */

enum { MOST_LANES = 4 };

/* Groups are independent, so they are dealt out to lanes. Each lane is a stream with a buffer of
 * its own, and one lane's building overlaps another's multiplying. */
typedef struct Factored {
    double *radial, *projectiles;
    int lanes;
    double *targets[MOST_LANES];
    cudaStream_t streams[MOST_LANES];
    cudaEvent_t event;
} Factored;

typedef void (*Multiply)(const Coupling *coupling, Product product, void *stream);

static void destroy_stream(void *stream)
{
    cudaStreamDestroy((cudaStream_t)stream);
}

static void destroy_event(void *event)
{
    cudaEventDestroy((cudaEvent_t)event);
}

static Status prepare_lanes(void *problem, int lanes, Workspace *workspace)
{
    Coupling *coupling = (Coupling *)problem;
    size_t states = coupling->host.states;
    size_t radial_rows = (size_t)coupling->host.k_count * coupling->host.l_count;
    size_t row_bytes = coupling->host.points * sizeof(double);
    Factored *factored = (Factored *)host_array(workspace, 1, sizeof(Factored), "lanes");
    TRY(workspace->status);

    coupling->factored = factored;
    factored->lanes = lanes;
    factored->radial = (double *)device_array(workspace, radial_rows, row_bytes, "radial");
    factored->projectiles = (double *)device_array(workspace, 2 * states, row_bytes, "projectiles");
    for (int lane = 0; lane < lanes; lane++) {
        factored->targets[lane] = (double *)device_array(workspace, states, row_bytes, "targets");
        CUDA_CHECK(cudaStreamCreateWithFlags(&factored->streams[lane], cudaStreamNonBlocking));
        workspace_hold(workspace, destroy_stream, factored->streams[lane]);
    }
    CUDA_CHECK(cudaEventCreateWithFlags(&factored->event, cudaEventDisableTiming));
    workspace_hold(workspace, destroy_event, factored->event);
    return workspace->status;
}

static Status prepare_with_blas(void *problem, int lanes, Workspace *workspace)
{
    if (!blas_open)
        return FAIL(workspace->error, STATUS_MACHINE, "needs cuBLAS, which this toolkit lacks");
    TRY(prepare_lanes(problem, lanes, workspace));
    return blas_open(problem, 0, workspace);
}

/* What is queued on `later` from now on waits for all that has been queued on `earlier`. */
static void follow(cudaStream_t later, cudaStream_t earlier, cudaEvent_t event)
{
    CUDA_CHECK(cudaEventRecord(event, earlier));
    CUDA_CHECK(cudaStreamWaitEvent(later, event, 0));
}

static Product product_of(const Coupling *coupling, int first, int count, int lane)
{
    const Model *model = &coupling->q_fastest;
    /* Real and imaginary rows take turns, so the real result is the complex matrix as it lies. */
    return Product{.result = &coupling->matrix[2 * first],
                   .left = &coupling->factored->projectiles[(size_t)2 * first * model->points],
                   .right = coupling->factored->targets[lane],
                   .rows = 2 * count,
                   .columns = model->states,
                   .length = model->points,
                   .result_step = 2 * model->states};
}

static void launch_group(const Coupling *coupling, int group, int lane, Multiply multiply)
{
    const Factored *factored = coupling->factored;
    cudaStream_t stream = factored->streams[lane];
    Model model = coupling->q_fastest;
    int m_p = group - (model.l_count - 1);
    int first = coupling->group_start[group], count = coupling->group_start[group + 1] - first;
    unsigned across = ceil_div(model.points, BUILD_THREADS);

    build_projectiles<<<dim3(across, count), BUILD_THREADS, 0, stream>>>(factored->projectiles,
                                                                         model, first);
    dim3 batches(across, ceil_div(model.k_count, K_BATCH), model.l_count);
    build_targets<<<batches, BUILD_THREADS, 0, stream>>>(factored->targets[lane], factored->radial,
                                                         model, m_p);
    multiply(coupling, product_of(coupling, first, count, lane), stream);
    dim3 tiles(ceil_div(count, WARP), ceil_div(model.states, 8));
    finish_group<<<tiles, dim3(WARP, 8), 0, stream>>>((double2 *)coupling->matrix, model, first,
                                                      count);
}

static void launch_groups(const Coupling *coupling, Multiply multiply)
{
    const Factored *factored = coupling->factored;
    Model model = coupling->q_fastest;
    dim3 rows(ceil_div(model.points, BUILD_THREADS), model.k_count * model.l_count);
    combine_radial<<<rows, BUILD_THREADS>>>(factored->radial, model);

    for (int lane = 0; lane < factored->lanes; lane++)
        follow(factored->streams[lane], cudaStreamPerThread, factored->event);
    for (int group = 0; group < 2 * model.l_count - 1; group++)
        launch_group(coupling, group, group % factored->lanes, multiply);
    for (int lane = 0; lane < factored->lanes; lane++)
        follow(cudaStreamPerThread, factored->streams[lane], factored->event);
}

static void launch_factored(void *problem)
{
    launch_groups((const Coupling *)problem, own_multiply);
}

static void launch_dgemms(void *problem)
{
    launch_groups((const Coupling *)problem, blas_multiply);
}

/* The floor: as many multiply-adds in a single call, on operands that are already built. */
static void launch_one_dgemm(void *problem)
{
    const Coupling *coupling = (const Coupling *)problem;
    blas_multiply(coupling, product_of(coupling, 0, coupling->host.states, 0), cudaStreamPerThread);
}
