add_executable(fill-store fill_store.cpp)
target_link_libraries(fill-store PRIVATE weft_store)

add_executable(simulate-cluster cluster.cpp)
target_link_libraries(simulate-cluster PRIVATE weft_build weft_env)
