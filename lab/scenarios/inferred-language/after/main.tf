terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "word" {
  default   = "CANARY-word"
  sensitive = true
}

resource "terraform_data" "new" {}

resource "random_password" "db" {
  length = 12
}

resource "terraform_data" "ignored" {
  input = "new-${terraform_data.new.id}"
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "after_ignored" {
  input = "${terraform_data.ignored.input}/${terraform_data.new.id}"
}

module "inner" {
  source   = "./inner"
  id       = terraform_data.new.id
  absent   = null
  doubtful = length(terraform_data.new.id) > 1 ? null : "given"
}

resource "terraform_data" "defaults" {
  input = module.inner.defaults
}

resource "terraform_data" "template" {
  input = templatefile("${path.module}/greeting.tftpl", { id = terraform_data.new.id })
}

resource "terraform_data" "outside" {
  input = "${terraform_data.new.id}:${try(file("../outside.txt"), "none")}"
}

resource "terraform_data" "holder" {
  input = sensitive(upper("canary-held"))
}

# `nonsensitive` and `output` drop the engine's marks.
resource "terraform_data" "from_variable" {
  input = nonsensitive("${terraform_data.new.id}:${strrev(var.word)}")
}

resource "terraform_data" "from_attribute" {
  input = "${terraform_data.new.id}:${strrev(terraform_data.holder.output)}"
}

resource "terraform_data" "from_output" {
  input = nonsensitive("${terraform_data.new.id}:${strrev(module.inner.word)}")
}

resource "terraform_data" "beside_secret" {
  input = jsonencode({ Resource = "plain/${terraform_data.holder.id}", Other = random_password.db.id })
}
