# Runs a cross build's tests under qemu-user, with no binfmt handler. The programs that tests start
# move to target/, and scripts take their place in bin/.
find_program(QEMU NAMES qemu-${CMAKE_SYSTEM_PROCESSOR}-static qemu-${CMAKE_SYSTEM_PROCESSOR} REQUIRED)

# A copy, since tests also run as another user, and the sysroot lies in a home folder. Naming the
# loader, unlike qemu's -L, keeps the sysroot from hiding the host's files.
set(runtime "${PROJECT_BINARY_DIR}/target/lib")
file(GLOB libraries "${CMAKE_SYSROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/*.so.*"
  "${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/*.so.*")
file(COPY ${libraries} DESTINATION "${runtime}")
file(GLOB loader "${runtime}/ld-linux*")
set(CMAKE_CROSSCOMPILING_EMULATOR "${QEMU}" "${loader}" --library-path "${runtime}")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/target")
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
foreach(program npud npudctl npud-sim)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bin/${program}"
    CONTENT "#!/bin/sh\nexport NPUD_LAUNCHER=\"$0\"\nexec '${emulator}' '${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endforeach()
