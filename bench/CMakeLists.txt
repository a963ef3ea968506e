add_executable(fill-store fill_store.cpp)
target_link_libraries(fill-store PRIVATE weft_store)
