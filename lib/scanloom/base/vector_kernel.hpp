#pragma once

// SCANLOOM_VECTOR_KERNEL compiles a function for the base instruction set and for AVX2, and picks one when
// the program starts. Put it on a plain function in an anonymous namespace that does not throw.
// ThreadSanitizer cannot run the start-up choice, and other processors have one version. CI runs the tests a
// second time with SCANLOOM_PLAIN_KERNELS, since its machine would never pick the base version.

#if defined(__x86_64__) && defined(__linux__) && !defined(__SANITIZE_THREAD__) && \
    !defined(SCANLOOM_PLAIN_KERNELS)
#define SCANLOOM_VECTOR_KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define SCANLOOM_VECTOR_KERNEL
#endif
