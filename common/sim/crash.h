/* Turns what would end the program, such as a division by zero, a stack overflow or a failed
 * assert() in a kernel, into a fault. */
#ifndef SIM_CRASH_H
#define SIM_CRASH_H

/* For the length of a launch; crash_release() puts back the handlers that were there. */
void crash_catch(void);
void crash_release(void);

#endif
