terraform {
  required_providers {
    shapes = { source = "example.test/lab/shapes" }
  }
}

resource "terraform_data" "source" {}

resource "shapes_blocks" "this" {
  for_each = toset(["updated", "created"])
  name     = each.key
  dynamic "single_block" {
    for_each = [["a"]][length(terraform_data.source.id) * 0]
    content {
      text = single_block.value
    }
  }
}
