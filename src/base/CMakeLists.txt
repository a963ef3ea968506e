# Loading libcrypto.so costs milliseconds on every start; the archive adds only the digests.
find_path(WEFT_OPENSSL_INCLUDE_DIR openssl/sha.h REQUIRED)
find_library(WEFT_CRYPTO_LIBRARY NAMES libcrypto.a crypto REQUIRED)

find_package(Threads REQUIRED GLOBAL)  # a library of its own before glibc 2.34

weft_layer(base LINKS weft_fmt Threads::Threads)
target_include_directories(weft_base SYSTEM PRIVATE "${WEFT_OPENSSL_INCLUDE_DIR}")
target_link_libraries(weft_base PRIVATE "${WEFT_CRYPTO_LIBRARY}")
