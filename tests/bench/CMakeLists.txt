add_executable(npud-bench EXCLUDE_FROM_ALL)
npud_folder_sources(sources .)
target_sources(npud-bench PRIVATE ${sources} main.cpp)
target_link_libraries(npud-bench PRIVATE sim test_common ZLIB::ZLIB)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(npud-bench-parsers EXCLUDE_FROM_ALL parsers/main.cpp)
  # The linker may take its copies of inline functions for the parsers' own.
  target_compile_options(npud-bench-parsers PRIVATE -O2)
  target_link_libraries(npud-bench-parsers PRIVATE npud_collectors npud_log_analysis benchmark::benchmark)
endif()
