/* The multiply on the host, where its data already is. */
#ifndef FILTER_CPU_H
#define FILTER_CPU_H

void cpu_plain(void *problem);
void cpu_simd(void *problem);
void cpu_all_cores(void *problem);

#endif
