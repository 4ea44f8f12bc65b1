# Cross-compiles with Debian's toolchain, against the libraries that tools/aarch64_libraries.sh unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_ASM_COMPILER aarch64-linux-gnu-g++)

set(libraries ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64/libraries/usr)
set(CMAKE_PREFIX_PATH ${libraries})
set(OPENSSL_USE_STATIC_LIBS ON)
set(CMAKE_CXX_FLAGS_INIT "-isystem ${libraries}/include -isystem ${libraries}/include/aarch64-linux-gnu -Wno-psabi")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libraries}/lib/aarch64-linux-gnu")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
