resource "terraform_data" "a" {}

resource "terraform_data" "b" {
  input = { for i in range(30) : "k${i}" => i }
}

resource "terraform_data" "c" {}

output "all" {
  value = length([
    terraform_data.a.id, terraform_data.c.id,
    terraform_data.b.input.k0, terraform_data.b.input.k1, terraform_data.b.input.k2,
    terraform_data.b.input.k3, terraform_data.b.input.k4, terraform_data.b.input.k5,
    terraform_data.b.input.k6, terraform_data.b.input.k7, terraform_data.b.input.k8,
    terraform_data.b.input.k9, terraform_data.b.input.k10, terraform_data.b.input.k11,
    terraform_data.b.input.k12, terraform_data.b.input.k13, terraform_data.b.input.k14,
    terraform_data.b.input.k15, terraform_data.b.input.k16, terraform_data.b.input.k17,
    terraform_data.b.input.k18, terraform_data.b.input.k19, terraform_data.b.input.k20,
    terraform_data.b.input.k21, terraform_data.b.input.k22, terraform_data.b.input.k23,
    terraform_data.b.input.k24, terraform_data.b.input.k25, terraform_data.b.input.k26,
    terraform_data.b.input.k27, terraform_data.b.input.k28, terraform_data.b.input.k29,
  ])
}
