/* The instructions that CUDA C has no plain words for. sim/cuda/ptx.h has their simulated twins.
 * All need sm_80. Compiled for an older card they trap, and the harness never launches them. */
#ifndef DEVICE_PTX_H
#define DEVICE_PTX_H

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define SM80_ASM(...) asm volatile(__VA_ARGS__)
#else
#define SM80_ASM(...) __trap()
#endif

/* Rounds two floats to the nearest bf16 and packs them into one word, `first` in the low half. */
static __device__ __forceinline__ unsigned pack_bf16(float first, float second)
{
    unsigned pair = 0;
    SM80_ASM("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

/* The whole warp computes sums (16 x 8, float) += a (16 x 16, bf16) * b (16 x 8, bf16).
 * With g = lane / 4 and t = lane % 4, a lane holds
 *   a[0]: row g, columns 2t and 2t+1       a[2]: row g, columns 2t+8 and 2t+9
 *   a[1]: row g+8, the same columns        a[3]: row g+8, the same columns
 *   b0: column g, rows 2t and 2t+1         b1: column g, rows 2t+8 and 2t+9
 *   sums[0], sums[1]: row g, columns 2t and 2t+1;  sums[2], sums[3]: the same of row g+8. */
static __device__ __forceinline__ void mma_bf16(float sums[4], const unsigned a[4], unsigned b0,
                                                unsigned b1)
{
    SM80_ASM("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
             "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
             : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
             : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/* Starts copying 16 aligned bytes from global to shared memory, past the registers and L1. */
static __device__ __forceinline__ void copy_async_16(void *shared, const void *global)
{
    SM80_ASM("cp.async.cg.shared.global [%0], [%1], 16;"
             :
             : "r"((unsigned)__cvta_generic_to_shared(shared)), "l"(global)
             : "memory");
}

/* Closes a batch: the copies that this thread has started since its last commit, even if none. */
static __device__ __forceinline__ void copy_async_commit(void)
{
    SM80_ASM("cp.async.commit_group;" ::: "memory");
}

/* Waits until no more than the newest `pending` (a constant) of this thread's batches are still
 * on their way. Other threads may read what has arrived only after a barrier. */
#define copy_async_wait(pending) SM80_ASM("cp.async.wait_group %0;" ::"n"(pending) : "memory")

#endif
