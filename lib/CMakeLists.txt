find_package(nlohmann_json REQUIRED)
find_path(SCANLOOM_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS scanloom/*.cpp)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "_windows.cpp$")
endif()

# Each NAME_job.cpp under commands/ is the command NAME.
file(GLOB_RECURSE job_files scanloom/commands/*_job.cpp)
list(TRANSFORM job_files REPLACE "^.*/(.*)_job.cpp$" "\\1" OUTPUT_VARIABLE job_names)
list(SORT job_names)
foreach(name IN LISTS job_names)
  string(APPEND job_declarations "Command ${name}_command();\n")
  string(APPEND job_calls "${name}_command(), ")
endforeach()
configure_file(scanloom/commands/job_commands.cpp.in job_commands.cpp @ONLY)
set(SCANLOOM_JOB_NAMES ${job_names} PARENT_SCOPE)

# Each .css and .js file is the string_view NAME_EXTENSION. MSVC takes up to 16 KB in one.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS scanloom/*.css scanloom/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
foreach(path IN LISTS embedded)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${path} text)
  string(APPEND embedded_texts "extern const std::string_view ${name} = R\"embedded(\n${text})embedded\";\n")
endforeach()
file(CONFIGURE OUTPUT embedded.cpp CONTENT "#include <string_view>\nnamespace scanloom {\n@embedded_texts@}\n" @ONLY)

add_library(scanloom STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${CMAKE_CURRENT_BINARY_DIR}/job_commands.cpp)
add_library(scanloom::scanloom ALIAS scanloom)
scanloom_compile_options(scanloom)
# A game may link the archive into a shared library. Nothing there is meant to replace our functions.
set_target_properties(scanloom PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(scanloom PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_compile_definitions(scanloom PRIVATE SCANLOOM_VERSION="${PROJECT_VERSION}"
                                            $<$<BOOL:${SCANLOOM_PLAIN_KERNELS}>:SCANLOOM_PLAIN_KERNELS>)
if(NOT SCANLOOM_GROUP STREQUAL "half")
  target_precompile_headers(scanloom PRIVATE <algorithm> <array> <atomic> <cmath> <functional> <map> <memory> <mutex>
                            <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)
elseif(SCANLOOM_SANITIZE)
  # Optimising instrumented code takes longer than it saves in the tests, but for the loops over pixels.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/scanloom.dir/Unity/unity_pixels_cxx.cxx
                              PROPERTIES COMPILE_OPTIONS -O1)
elseif(SCANLOOM_QUICK_BUILD)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/scanloom.dir/Unity/unity_files_cxx.cxx
                              PROPERTIES COMPILE_OPTIONS -O1)
endif()
# Once fmt 9's header is read, an unoptimised g++ 12 fails on stb's SSE2 intrinsics.
set_source_files_properties(scanloom/formats/image/jpeg/stb_jpeg.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(scanloom/base/hash_avx2.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(scanloom/base/hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
target_compile_features(scanloom PUBLIC cxx_std_20)
target_include_directories(scanloom PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(scanloom SYSTEM PRIVATE ${SCANLOOM_STB_INCLUDE_DIR})
target_link_libraries(scanloom PRIVATE Threads::Threads fmt::fmt pugixml::pugixml GIF::GIF ZLIB::ZLIB scanloom::codecs
                                       $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
