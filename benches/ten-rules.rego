# Ten rules of the kind that teams write, for timing `check` beside conftest.
package main

planned contains change if {
	some change in input.resource_changes
	change.change.after != null
}

of_type(name) := [change | some change in planned; change.type == name]

deny contains sprintf("%s holds data and is destroyed", [change.address]) if {
	some change in input.resource_changes
	change.type in {"aws_db_instance", "aws_dynamodb_table", "aws_s3_bucket", "aws_sqs_queue"}
	"delete" in change.change.actions
}

deny contains sprintf("%s is open to the world", [change.address]) if {
	some change in of_type("aws_security_group")
	some rule in change.change.after.ingress
	"0.0.0.0/0" in rule.cidr_blocks
}

deny contains sprintf("%s has no Team tag", [change.address]) if {
	some change in planned
	change.type in {"aws_security_group", "aws_subnet", "aws_sqs_queue"}
	not change.change.after.tags.Team
}

deny contains sprintf("%s allows every action", [change.address]) if {
	some change in of_type("aws_iam_policy")
	some statement in json.unmarshal(change.change.after.policy).Statement
	statement.Effect == "Allow"
	"*" in statement.Action
}

deny contains sprintf("%s runs an image without a version", [change.address]) if {
	some change in of_type("aws_ecs_task_definition")
	some container in json.unmarshal(change.change.after.container_definitions)
	not regex.match(`:[0-9]`, container.image)
}

deny contains sprintf("%s is outside the private range", [change.address]) if {
	some change in of_type("aws_subnet")
	not net.cidr_contains("10.0.0.0/8", change.change.after.cidr_block)
}

deny contains sprintf("%s keeps logs for less than a month", [change.address]) if {
	some change in of_type("aws_cloudwatch_log_group")
	change.change.after.retention_in_days < 30
}

deny contains sprintf("%s is in another domain", [change.address]) if {
	some change in of_type("aws_route53_record")
	not endswith(change.change.after.name, ".example.test")
}

warn contains sprintf("%s takes plain HTTP", [change.address]) if {
	some change in of_type("aws_lb_target_group")
	change.change.after.protocol == "HTTP"
}

warn contains sprintf("%s is replaced", [change.address]) if {
	some change in input.resource_changes
	count(change.change.actions) == 2
}
