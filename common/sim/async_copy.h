/* cp.async. The bytes move at once, but any access to them is a fault until the thread that
 * started the copy has waited for it. */
#ifndef SIM_ASYNC_COPY_H
#define SIM_ASYNC_COPY_H

/* A thread has ended: whatever it was still copying arrives. */
void async_copy_finish(unsigned thread);

#endif
