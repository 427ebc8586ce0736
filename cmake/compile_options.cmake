# Compiles the sources of a folder as one, so that the headers they share are read once.
function(scanloom_group_sources target)
  if(SCANLOOM_GROUP STREQUAL "1")
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
    if(NOT generated)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      cmake_path(GET source PARENT_PATH group)
      if(SCANLOOM_GROUP STREQUAL "layer")
        string(REGEX REPLACE "^(lib/scanloom/[^/]*)/.*" "\\1" group ${group})
      endif()
      string(MAKE_C_IDENTIFIER ${group} group)
      set_source_files_properties(${PROJECT_SOURCE_DIR}/${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Gives one of our own targets the project's language level, warnings and sanitizers.
function(scanloom_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  scanloom_group_sources(${target})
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
