import {
  to = module.inner.random_integer.n
  id = "7,1,9"
}

module "inner" {
  source = "./inner"
}
