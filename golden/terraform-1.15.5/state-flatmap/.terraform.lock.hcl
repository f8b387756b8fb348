# This file is maintained automatically by "terraform init".
# Manual edits may be lost in future updates.

provider "registry.terraform.io/hashicorp/kubernetes" {
  version = "3.1.0"
  hashes = [
    "h1:rD/yAiGmvoscSpTJvDDnlMfr78MA1dSPQUAQqWmJgYY=",
  ]
}
