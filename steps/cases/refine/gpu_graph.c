#include "gpu_graph.h"

#include "device/gpu.h"

static void destroy_stream(void *stream)
{
    cudaStreamDestroy(stream);
}

static void destroy_event(void *event)
{
    cudaEventDestroy(event);
}

static void destroy_recording(void *recording)
{
    cudaGraphDestroy(recording);
}

static void destroy_graph(void *graph)
{
    cudaGraphExecDestroy(graph);
}

/* What is queued on `later` from now on waits for all that has been queued on `earlier`. */
static Status follow(cudaStream_t later, cudaStream_t earlier, cudaEvent_t event, Error *error)
{
    TRY_CUDA(cudaEventRecord(event, earlier), "recording an event");
    return gpu_status(cudaStreamWaitEvent(later, event, 0), "waiting for an event", error);
}

/* While a stream is captured, what is queued on it does not run, but becomes a node of the graph.
 * Each other stream that follows it becomes a branch. */
static Status capture(const Refine *refine, GraphPlan plan, const cudaStream_t *streams,
                      cudaEvent_t event, cudaGraph_t *recording, Error *error)
{
    TRY_CUDA(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeThreadLocal), "capturing");
    for (int branch = 1; branch < plan.branches; branch++)
        TRY(follow(streams[branch], streams[0], event, error));
    for (int n = 0; n < refine->patches; n++)
        plan.launch(refine, plan.same_patch ? 0 : n, 1, streams[n % plan.branches]);
    for (int branch = 1; branch < plan.branches; branch++)
        TRY(follow(streams[0], streams[branch], event, error));
    return gpu_status(cudaStreamEndCapture(streams[0], recording), "capturing", error);
}

Status graph_record(Refine *refine, GraphPlan plan, Workspace *workspace)
{
    Error *error = workspace->error;
    cudaStream_t streams[MAX_BRANCHES] = {0};
    for (int branch = 0; branch < plan.branches; branch++) {
        TRY_CUDA(cudaStreamCreate(&streams[branch]), "creating a stream");
        workspace_hold(workspace, destroy_stream, streams[branch]);
    }
    cudaEvent_t event = NULL;
    TRY_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    workspace_hold(workspace, destroy_event, event);
    TRY(workspace->status);

    cudaGraph_t recording = NULL;
    TRY(capture(refine, plan, streams, event, &recording, error));
    workspace_hold(workspace, destroy_recording, recording);
    TRY(workspace->status);
    cudaGraphExec_t graph = NULL;
    TRY_CUDA(cudaGraphInstantiate(&graph, recording, 0), "instantiating the graph");
    workspace_hold(workspace, destroy_graph, graph);
    refine->graph = graph;
    return workspace->status;
}

void graph_launch(void *problem)
{
    const Refine *refine = problem;
    cudaGraphLaunch(refine->graph, cudaStreamPerThread); /* the driver asks for the last error */
}
