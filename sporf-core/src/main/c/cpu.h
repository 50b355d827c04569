/* What C cannot say: where the stack is, and that the registers are to be erased. x86-64 and aarch64 have both. */
#ifndef SPORF_CPU_H
#define SPORF_CPU_H

#include <stdbool.h>

typedef bool cpu_step(void *argument);

/* Whether cpu_call_on switches stacks, and cpu_erase_registers erases. */
extern const bool CPU_IS_KNOWN;

/* Calls a step on the stack below `top`. On other CPUs, calls it on the thread's own stack, and then erases that. */
bool cpu_call_on(void *top, cpu_step *step, void *argument);

/* Those that a function need not restore, and so leaves its last values in. */
void cpu_erase_registers(void);

/* Erases the stack below the caller: a shallow step's frames, and the registers that a signal saved beneath them. */
void cpu_erase_stack(void);

#endif
