resource "terraform_data" "inner" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "user" {
  input = [terraform_data.inner.input.k0, terraform_data.inner.input.k1, terraform_data.inner.input.k2, terraform_data.inner.input.k3, terraform_data.inner.input.k4, terraform_data.inner.input.k5]
}
