"$TF" taint shapes_sensitive.tainted
