module "child" {
  source   = "./child"
  for_each = toset(["a", "b"])
}

resource "terraform_data" "r0" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r1" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r2" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r3" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r4" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r5" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r6" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r7" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "r8" {
  input = { k0 = 0, k1 = 1, k2 = 2, k3 = 3, k4 = 4, k5 = 5 }
}

resource "terraform_data" "user" {
  input = [
    terraform_data.r0.input.k0, terraform_data.r0.input.k1, terraform_data.r0.input.k2, terraform_data.r0.input.k3, terraform_data.r0.input.k4, terraform_data.r0.input.k5,
    terraform_data.r1.input.k0, terraform_data.r1.input.k1, terraform_data.r1.input.k2, terraform_data.r1.input.k3, terraform_data.r1.input.k4, terraform_data.r1.input.k5,
    terraform_data.r2.input.k0, terraform_data.r2.input.k1, terraform_data.r2.input.k2, terraform_data.r2.input.k3, terraform_data.r2.input.k4, terraform_data.r2.input.k5,
    terraform_data.r3.input.k0, terraform_data.r3.input.k1, terraform_data.r3.input.k2, terraform_data.r3.input.k3, terraform_data.r3.input.k4, terraform_data.r3.input.k5,
    terraform_data.r4.input.k0, terraform_data.r4.input.k1, terraform_data.r4.input.k2, terraform_data.r4.input.k3, terraform_data.r4.input.k4, terraform_data.r4.input.k5,
    terraform_data.r5.input.k0, terraform_data.r5.input.k1, terraform_data.r5.input.k2, terraform_data.r5.input.k3, terraform_data.r5.input.k4, terraform_data.r5.input.k5,
    terraform_data.r6.input.k0, terraform_data.r6.input.k1, terraform_data.r6.input.k2, terraform_data.r6.input.k3, terraform_data.r6.input.k4, terraform_data.r6.input.k5,
    terraform_data.r7.input.k0, terraform_data.r7.input.k1, terraform_data.r7.input.k2, terraform_data.r7.input.k3, terraform_data.r7.input.k4, terraform_data.r7.input.k5,
    terraform_data.r8.input.k0, terraform_data.r8.input.k1, terraform_data.r8.input.k2, terraform_data.r8.input.k3, terraform_data.r8.input.k4, terraform_data.r8.input.k5,
  ]
}
