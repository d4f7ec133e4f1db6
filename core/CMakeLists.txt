npud_library(npud_base base fmt::fmt Threads::Threads)
target_link_libraries(npud_base PRIVATE csv utf8cpp yaml-cpp ZLIB::ZLIB)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS "NPUD_VERSION=\"${PROJECT_VERSION}\"" SKIP_UNITY_BUILD_INCLUSION ON)
npud_library(npud_model model npud_base)
npud_library(npud_host host npud_model)
