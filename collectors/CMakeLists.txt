npud_library(npud_collectors . npud_host)

# Every other folder is a collector, and needs no line here.
file(GLOB registrations CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */registration.h)
list(TRANSFORM registrations REPLACE "/registration.h" "" OUTPUT_VARIABLE folders)
foreach(folder IN LISTS folders)
  npud_library(npud_${folder} ${folder} npud_host nlohmann_json::nlohmann_json)
  target_link_libraries(npud_collectors PUBLIC npud_${folder})
  string(APPEND includes "#include \"collectors/${folder}/registration.h\"\n")
endforeach()
file(CONFIGURE OUTPUT generated/registrations.inc CONTENT "${includes}")
target_include_directories(npud_collectors PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(NPUD_COLLECTOR_FOLDERS ${folders} PARENT_SCOPE)
