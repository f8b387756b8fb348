terraform {
  required_providers {
    time = { source = "hashicorp/time" }
  }
}

output "bare" {
  value = provider::time::rfc3339_parse("2024-02-29T12:00:00Z").year
}

output "wrapped" {
  value = (provider::time::rfc3339_parse("2024-02-29T12:00:00Z").year)
}
