find_library(CADICAL_LIBRARY cadical REQUIRED)
find_path(CADICAL_INCLUDE_DIR cadical.hpp REQUIRED)

weft_layer(solve USES base spec host config recipe LINKS ${CADICAL_LIBRARY})
target_include_directories(weft_solve SYSTEM PRIVATE ${CADICAL_INCLUDE_DIR})
