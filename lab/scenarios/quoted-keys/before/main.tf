resource "null_resource" "keyed" {
  for_each = toset(["$${a}", "%%{b}", "bell\u0007"])
}
