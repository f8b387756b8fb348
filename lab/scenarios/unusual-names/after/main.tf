output "workspace" {
  value = [tofu.workspace, try(tofu.workspace[0], null)]
}

output "keys" {
  value = { "a・b" = 1, "a･b" = 2, "a\u200db" = 3, ゛a = 4 }
}
