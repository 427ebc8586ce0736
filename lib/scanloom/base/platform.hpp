#pragma once

// What differs between systems and compilers. SCANLOOM_PORTABLE has Linux and g++ take the code that is meant
// for macOS and MSVC, so that it can be tested.

// It defines __GLIBC__.
#include <cstdint>

#if defined(__linux__) && !defined(SCANLOOM_PORTABLE)
#define SCANLOOM_LINUX_CALLS
#endif

// Without them a plain loop does the work of a vector type.
#if defined(__GNUC__) && !defined(SCANLOOM_PORTABLE)
#define SCANLOOM_GNU_EXTENSIONS
#endif

#ifdef SCANLOOM_GNU_EXTENSIONS
#define SCANLOOM_INLINE [[gnu::always_inline]] inline
#define SCANLOOM_NOINLINE [[gnu::noinline]]
#define SCANLOOM_UNROLL _Pragma("GCC unroll 8")
#else
#define SCANLOOM_INLINE inline
#define SCANLOOM_NOINLINE
#define SCANLOOM_UNROLL
#endif

// SCANLOOM_VECTOR_KERNEL compiles a function for the base instruction set and for AVX2, and picks one when
// the program starts. Put it on a plain function in an anonymous namespace that does not throw.
// The choice needs glibc, and ThreadSanitizer cannot run it. Elsewhere there is one version, which on ARM
// uses NEON. CI runs the tests a second time with SCANLOOM_PLAIN_KERNELS, since its machine would never pick
// the base version.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(SCANLOOM_GNU_EXTENSIONS) && \
    !defined(__SANITIZE_THREAD__) && !defined(SCANLOOM_PLAIN_KERNELS)
#define SCANLOOM_PICKS_AVX2
#define SCANLOOM_VECTOR_KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define SCANLOOM_VECTOR_KERNEL
#endif

namespace scanloom {

#ifdef _WIN32
constexpr bool on_windows = true;
#else
constexpr bool on_windows = false;
#endif

}  // namespace scanloom
