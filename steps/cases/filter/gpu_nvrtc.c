#include "gpu_nvrtc.h"

#include "base/numbers.h"

#include <nvrtc.h>

static Status compiled(nvrtcResult result, Error *error)
{
    if (result == NVRTC_SUCCESS)
        return STATUS_OK;
    return FAIL(error, STATUS_MACHINE, "NVRTC cannot compile the callback: %s",
                nvrtcGetErrorString(result));
}

static Status compile(nvrtcProgram program, const char *option, Code *code, Workspace *workspace)
{
    /* The oldest card that the project supports: linking compiles it for the one at hand. */
    const char *options[] = {"-arch=compute_75", "-rdc=true", "-dlto", option};
    TRY(compiled(nvrtcCompileProgram(program, COUNT_OF(options), options), workspace->error));
    TRY(compiled(nvrtcGetLTOIRSize(program, &code->size), workspace->error));
    code->bytes = host_array(workspace, code->size, 1, "the callback's code");
    TRY(workspace->status);
    return compiled(nvrtcGetLTOIR(program, code->bytes), workspace->error);
}

Status compile_for_linking(const char *source, const char *option, Code *code, Workspace *workspace)
{
    nvrtcProgram program = NULL;
    TRY(compiled(nvrtcCreateProgram(&program, source, "callback.cu", 0, NULL, NULL),
                 workspace->error));
    Status status = compile(program, option, code, workspace);
    nvrtcDestroyProgram(&program);
    return status;
}
