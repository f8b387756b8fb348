terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "shapes_identity" "kept" {
  name = "kept"
}

resource "shapes_identity" "new" {
  name = "new"
}
