#include "cpu.h"

#include "secret.h"

/* With AVX-512, the kernel's frame for a signal takes 3.5 KB. */
enum { SHALLOW_STACK_BYTES = 5 * 1024, DEEP_STACK_BYTES = 32 * 1024 };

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
#else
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
