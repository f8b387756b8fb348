terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "shapes_sensitive" "unchanged" {
  name   = "unchanged"
  secret = "CANARY-unchanged"
}

resource "shapes_sensitive" "shrunk" {
  name   = "shrunk"
  secret = "CANARY-shrunk"
  list_block {
    text   = "plain"
    secret = "CANARY-shrunk-nested"
  }
}

resource "shapes_sensitive" "deleted" {
  name   = "deleted"
  secret = "CANARY-deleted"
  text   = sensitive("CANARY-marked")
}
