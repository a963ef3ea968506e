weft_layer(host USES base spec)
