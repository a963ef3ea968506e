find_path(WEFT_YAML_INCLUDE_DIR yaml-cpp/yaml.h REQUIRED)

weft_layer(config USES base spec host LINKS "${WEFT_YAML_LIBRARY}")
target_include_directories(weft_config SYSTEM PRIVATE "${WEFT_YAML_INCLUDE_DIR}")
