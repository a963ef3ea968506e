weft_layer(modules USES base spec config recipe store env)
