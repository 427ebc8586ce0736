find_package(nlohmann_json REQUIRED)
find_path(SCANLOOM_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS scanloom/*.cpp)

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

add_library(scanloom STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/job_commands.cpp)
add_library(scanloom::scanloom ALIAS scanloom)
scanloom_compile_options(scanloom)
target_compile_features(scanloom PUBLIC cxx_std_20)
target_include_directories(scanloom PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(scanloom SYSTEM PRIVATE ${SCANLOOM_STB_INCLUDE_DIR})
target_link_libraries(scanloom PRIVATE Threads::Threads fmt::fmt pugixml::pugixml GIF::GIF PkgConfig::scanloom_codecs
                                       $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(scanloom/base/version.cpp PROPERTIES COMPILE_DEFINITIONS SCANLOOM_VERSION="${PROJECT_VERSION}")
