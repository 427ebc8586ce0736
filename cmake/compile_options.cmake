# Gives one of our own targets the project's language level, warnings and sanitizers.
function(scanloom_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD ON
                                             UNITY_BUILD_BATCH_SIZE ${SCANLOOM_GROUP})
  # Pixels must be the same on every machine, so floating-point operations are never fused.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno
                                           $<$<BOOL:${SCANLOOM_WERROR}>:-Werror>)
  # g++ 12 sees overlaps in std::string concatenation that are not there (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # -O2 with loops vectorised builds sooner than -O3, and is what the kernels are tuned for.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
  if(SCANLOOM_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${SCANLOOM_SANITIZE} -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=${SCANLOOM_SANITIZE})
  endif()
endfunction()
