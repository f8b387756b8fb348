resource "random_integer" "n" {
  min = 1
  max = 9
}
