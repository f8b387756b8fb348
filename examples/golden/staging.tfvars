environment = "staging"
workers     = 1
