resource "terraform_data" "ignored" {
  input = "old"
}
