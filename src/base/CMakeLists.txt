find_package(fmt REQUIRED GLOBAL)
weft_layer(base LINKS fmt::fmt)
