# Rules that need only the engine's own JSON. They also work on `--redact` output.
package main

stateful := {"aws_db_instance", "aws_dynamodb_table", "aws_ebs_volume", "aws_s3_bucket", "google_bigquery_table"}

deny contains message if {
	some resource in input.resource_changes
	resource.type in stateful
	"delete" in resource.change.actions
	message := sprintf("%s would be destroyed with its data", [resource.address])
}

deny contains message if {
	some resource in input.resource_changes
	resource.type == "helm_release"
	resource.change.actions == ["delete", "create"]
	message := sprintf("%s would be uninstalled before it is installed again", [resource.address])
}

# Redaction numbers different secrets differently, so this comparison survives it.
warn contains message if {
	some resource in input.resource_changes
	some name, mask in resource.change.after_sensitive
	mask == true
	resource.change.before[name] != resource.change.after[name]
	message := sprintf("%s changes the secret %s", [resource.address, name])
}
