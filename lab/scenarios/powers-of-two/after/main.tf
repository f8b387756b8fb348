output "powers" {
  value = [for exponent in range(-80, 140) : pow(2, exponent)]
}

output "edges" {
  value = [18446744073709551615, -18446744073709551615, 9007199254740993, 1e23, 5e-324, 0.1, -0.0]
}

output "document" {
  value = "{\"near\": 18446744073709551615, \"zero\": -0, \"small\": 5.684341886080802e-14}"
}
