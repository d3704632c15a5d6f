/* CUDA graphs: many launches are recorded once, and then started with a single call. */
#ifndef REFINE_GPU_GRAPH_H
#define REFINE_GPU_GRAPH_H

#include "problem.h"

enum { MAX_BRANCHES = 16 };

typedef struct {
    void (*launch)(const Refine *refine, int first, int count, void *stream);
    bool same_patch; /* every launch takes patch 0; otherwise launch n takes patch n */
    int branches;    /* chains of launches, which may run beside each other */
} GraphPlan;

/* Sets refine->graph, to as many launches as there are patches. */
GPU_ONLY Status graph_record(Refine *refine, GraphPlan plan, Workspace *workspace);
GPU_ONLY void graph_launch(void *problem);

#endif
