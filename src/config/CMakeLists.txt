find_path(WEFT_LIBYAML_INCLUDE_DIR yaml.h REQUIRED)

weft_layer(config USES base spec host LINKS "${WEFT_LIBYAML}")
target_include_directories(weft_config SYSTEM PRIVATE "${WEFT_LIBYAML_INCLUDE_DIR}")
