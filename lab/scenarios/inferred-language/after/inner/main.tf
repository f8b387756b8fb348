variable "id" {}

variable "absent" {
  default  = "default"
  nullable = false
}

variable "doubtful" {
  default  = "default"
  nullable = false
}

output "defaults" {
  value = "${var.id}/${var.absent}/${var.doubtful}"
}

output "word" {
  value     = upper("canary-output")
  sensitive = true
}
