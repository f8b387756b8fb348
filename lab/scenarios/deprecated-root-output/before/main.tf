output "old" {
  value      = 1
  deprecated = "Use the new one."
}
