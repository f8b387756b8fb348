resource "null_resource" "source" {}

data "terraform_remote_state" "later" {
  backend = "local"
  defaults = {
    list  = tolist([null_resource.source.id, "a"])
    set   = toset([null_resource.source.id, "a"])
    tuple = [null_resource.source.id, 1, [null_resource.source.id]]
  }
}
