terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "shapes_sensitive" "drifted" {
  name   = "drifted"
  secret = "CANARY-drifted"
  text   = "old"
}

resource "shapes_sensitive" "deleted" {
  name   = "deleted"
  secret = "CANARY-deleted"
}

resource "shapes_sensitive" "forgotten" {
  name   = "forgotten"
  secret = "CANARY-forgotten"
}
