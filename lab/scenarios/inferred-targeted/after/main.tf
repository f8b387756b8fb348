resource "terraform_data" "many" {
  count = 2
}

resource "terraform_data" "other" {}

resource "terraform_data" "user" {
  input = "second=${terraform_data.many[1].id}"
}

output "left_out" {
  value = "${terraform_data.other.id}/${terraform_data.user.id}"
}
