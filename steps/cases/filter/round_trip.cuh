/* The multiply for data that is on the host: up, through the kernel, and down again. */

enum { CHUNKS = 32 };

static void send_rows(const Filter *filter, size_t first, size_t end, cudaStream_t stream)
{
    float *host = &filter->host_data[2 * first * filter->length];
    float *device = &filter->data[2 * first * filter->length];
    size_t bytes = (end - first) * filter->length * sizeof(float2);
    CUDA_CHECK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream));
    multiply_rows(filter, as_asked, filter->gains, first, end, stream);
    CUDA_CHECK(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream));
}

static void launch_round_trip(void *problem)
{
    const Filter *filter = (const Filter *)problem;
    send_rows(filter, 0, filter->rows, 0);
}

/* The link carries data both ways at once, so one chunk can come down while the next goes up. */
static void launch_overlapped(void *problem)
{
    const Filter *filter = (const Filter *)problem;
    size_t rows = filter->rows, each = ceil_div(rows, CHUNKS);
    for (size_t chunk = 0; chunk * each < rows; chunk++)
        send_rows(filter, chunk * each, smaller((chunk + 1) * each, rows),
                  (cudaStream_t)filter->streams[chunk % COUNT_OF(filter->streams)]);
}

static void unpin(void *memory)
{
    cudaHostUnregister(memory);
}

static void destroy_stream(void *stream)
{
    cudaStreamDestroy((cudaStream_t)stream);
}

/* Only pinned memory can be copied while the host goes on. Pinning is done once, and not timed. */
static Status pin_host_data(void *problem, int, Workspace *workspace)
{
    Filter *filter = (Filter *)problem;
    size_t bytes = (size_t)filter->rows * filter->length * sizeof(float2);
    if (cudaHostRegister(filter->host_data, bytes, cudaHostRegisterDefault) != cudaSuccess)
        return FAIL(workspace->error, STATUS_MACHINE, "the data cannot be pinned: %s",
                    cudaGetErrorString(cudaGetLastError()));
    workspace_hold(workspace, unpin, filter->host_data);
    for (size_t i = 0; i < COUNT_OF(filter->streams); i++) {
        cudaStream_t stream;
        CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        workspace_hold(workspace, destroy_stream, stream);
        filter->streams[i] = stream;
    }
    return workspace->status;
}
