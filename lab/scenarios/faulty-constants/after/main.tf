variable "on" {
  default = true
}

output "equal_results" {
  value = var.on ? 1 : 1
}

output "null_results" {
  value = var.on ? null : null
}

output "unused_element" {
  value = [var.on, 1][1]
}

output "template" {
  value = "a${[var.on, "b"][1]}c"
}

output "short_circuit" {
  value = false && var.on
}
