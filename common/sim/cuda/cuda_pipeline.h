/* The toolkit's words for cp.async. */
#ifndef SIM_CUDA_PIPELINE_H
#define SIM_CUDA_PIPELINE_H

inline namespace simulated
{

SIM_INLINE void __pipeline_memcpy_async(void *shared, const void *global, size_t bytes,
                                        size_t zeros = 0)
{
    sim_async_copy(shared, global, bytes, zeros);
}

SIM_INLINE void __pipeline_commit()
{
    sim_async_commit();
}

SIM_INLINE void __pipeline_wait_prior(size_t pending)
{
    sim_async_wait(pending);
}

} // namespace simulated

#endif
