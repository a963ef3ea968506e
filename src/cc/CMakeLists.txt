weft_layer(cc EXCEPT main.cpp)

add_executable(weft-cc main.cpp)
target_link_libraries(weft-cc PRIVATE weft_cc)
weft_place(weft-cc libexec/weft)

# It runs before every compiler call. Loading libstdc++ would be most of its time, and a build's
# LD_LIBRARY_PATH could hand it the wrong one.
include(CheckLinkerFlag)
check_linker_flag(CXX -static WEFT_CAN_LINK_STATIC)
if(WEFT_CAN_LINK_STATIC AND NOT WEFT_SANITIZE)
    target_link_options(weft-cc PRIVATE -static LINKER:--gc-sections)
endif()
