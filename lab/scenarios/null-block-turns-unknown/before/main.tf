terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "shapes_blocks" "this" {
  for_each = toset(["updated"])
  name     = each.key
}
