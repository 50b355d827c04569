#include "cpu.h"

#include "secret.h"

/* The kernel's frame for a signal takes 3.5 KB with AVX-512, and 4.6 KB on aarch64 with vectors of up to 512 bits. */
#ifdef __x86_64__
enum { SHALLOW_STACK_BYTES = 5 * 1024 };
#else
enum { SHALLOW_STACK_BYTES = 7 * 1024 };
#endif

__attribute__((noinline)) void cpu_erase_stack(void) {
    unsigned char stack[SHALLOW_STACK_BYTES];
    size_t size = sizeof stack;
    __asm__("" : "+r"(size)); /* For libc's memset, which is quicker than the one that GCC would inline. */
    secret_erase(stack, size);
}

#ifdef __x86_64__
#define LOW_VECTORS                                                                                                    \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",         \
        "xmm13", "xmm14", "xmm15"

const bool CPU_IS_KNOWN = true;

/* Not inlined, so that its caller already expects to lose whatever else the step overwrites. */
__attribute__((noinline)) bool cpu_call_on(void *top, cpu_step *step, void *argument) {
    bool result;
    __asm__ volatile("mov %%rsp, %%rbx\n"
                     "mov %%rdx, %%rsp\n"
                     "call *%%rsi\n"
                     "mov %%rbx, %%rsp"
                     : "=a"(result), "+D"(argument), "+S"(step), "+d"(top)
                     :
                     : "rbx", "rcx", "r8", "r9", "r10", "r11", LOW_VECTORS, "cc", "memory");
    return result;
}

__attribute__((noinline)) void cpu_erase_registers(void) {
    if (__builtin_cpu_supports("avx512vl")) {
        __asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                         "vpxord %xmm\\n, %xmm\\n, %xmm\\n\n"
                         ".endr\n"
                         ".irp n, 0,1,2,3,4,5,6,7\n"
                         "kxorw %k\\n, %k\\n, %k\\n\n"
                         ".endr");
    }
    if (__builtin_cpu_supports("avx")) {
        __asm__ volatile("vzeroupper");
    }
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "pxor %%xmm\\n, %%xmm\\n\n"
                     ".endr\n"
                     ".irp name, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\n"
                     "xor %%\\name, %%\\name\n"
                     ".endr"
                     :
                     :
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", LOW_VECTORS, "cc");
}
#elif defined(__aarch64__)
#define SCRATCH_FROM_X3                                                                                                \
    "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18"
#define SCRATCH_VECTORS                                                                                                \
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24",     \
        "v25", "v26", "v27", "v28", "v29", "v30", "v31"

const bool CPU_IS_KNOWN = true;

__attribute__((noinline)) bool cpu_call_on(void *top, cpu_step *step, void *argument) {
    register unsigned long x0 __asm__("x0") = (unsigned long)argument;
    register cpu_step *x1 __asm__("x1") = step;
    register void *x2 __asm__("x2") = top;
    __asm__ volatile("mov x19, sp\n"
                     "mov sp, x2\n"
                     "blr x1\n"
                     "mov sp, x19"
                     : "+r"(x0), "+r"(x1), "+r"(x2)
                     :
                     : SCRATCH_FROM_X3, "x19", "x30", SCRATCH_VECTORS, "cc", "memory");
    return (unsigned char)x0; /* Only the low byte of a bool is defined. */
}

/* A function restores only the low halves of v8 to v15. A write to a vector also clears what SVE adds to it. */
__attribute__((noinline)) void cpu_erase_registers(void) {
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "movi v\\n\\().16b, #0\n"
                     ".endr\n"
                     ".irp n, 8,9,10,11,12,13,14,15\n"
                     "fmov d\\n, d\\n\n"
                     ".endr\n"
                     ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n"
                     "mov x\\n, xzr\n"
                     ".endr"
                     :
                     :
                     : "x0", "x1", "x2", SCRATCH_FROM_X3, SCRATCH_VECTORS);
}
#else
enum { DEEP_STACK_BYTES = 32 * 1024 };

const bool CPU_IS_KNOWN = false;

__attribute__((noinline)) static void erase_deep_stack(void) {
    unsigned char stack[DEEP_STACK_BYTES];
    secret_erase(stack, sizeof stack);
}

bool cpu_call_on(__attribute__((unused)) void *top, cpu_step *step, void *argument) {
    bool result = step(argument);
    erase_deep_stack();
    return result;
}

void cpu_erase_registers(void) {}
#endif
