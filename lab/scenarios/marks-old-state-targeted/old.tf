terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "shapes_sensitive" "targeted" {
  name   = "targeted"
  secret = "CANARY-targeted"
  text   = "old"
}

resource "shapes_sensitive" "untouched" {
  name   = "untouched"
  secret = "CANARY-untouched"
  text   = sensitive("CANARY-marked")
}
