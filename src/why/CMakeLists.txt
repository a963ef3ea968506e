weft_layer(why USES base spec host config recipe solve)
