resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  input = terraform_data.first.id
}
