# Ten rules of the kind that teams write for AWS.
package main

data_stores := {"aws_db_instance", "aws_dynamodb_table", "aws_rds_cluster", "aws_s3_bucket"}

# The resources of the given types that the plan creates or updates.
written(types) := [r |
	some r in input.resource_changes
	r.type in types
	r.mode == "managed"
	r.change.actions != ["no-op"]
	r.change.after != null
]

listed(value) := value if is_array(value)

listed(value) := [value] if not is_array(value)

deny_data_loss contains msg if {
	some r in input.resource_changes
	r.type in data_stores
	"delete" in r.change.actions
	msg := sprintf("%s holds data and would be destroyed", [r.address])
}

deny_open_ingress contains msg if {
	some r in written({"aws_security_group"})
	some rule in r.change.after.ingress
	"0.0.0.0/0" in rule.cidr_blocks
	not rule.from_port in {80, 443}
	msg := sprintf("%s opens port %d to the world", [r.address, rule.from_port])
}

deny_public_database contains msg if {
	some r in written({"aws_db_instance"})
	r.change.after.publicly_accessible
	msg := sprintf("%s is publicly accessible", [r.address])
}

deny_unencrypted_database contains msg if {
	some r in written({"aws_db_instance", "aws_rds_cluster"})
	not r.change.after.storage_encrypted == true
	msg := sprintf("%s is not encrypted", [r.address])
}

deny_public_bucket contains msg if {
	some r in written({"aws_s3_bucket_public_access_block"})
	some setting in ["block_public_acls", "block_public_policy"]
	r.change.after[setting] == false
	msg := sprintf("%s turns off %s", [r.address, setting])
}

deny_any_action contains msg if {
	some r in written({"aws_iam_policy", "aws_iam_role_policy"})
	some statement in listed(json.unmarshal(r.change.after.policy).Statement)
	statement.Effect == "Allow"
	some action in listed(statement.Action)
	endswith(action, "*")
	msg := sprintf("%s allows %s", [r.address, action])
}

deny_public_network contains msg if {
	some r in written({"aws_subnet", "aws_vpc"})
	not net.cidr_contains("10.0.0.0/8", r.change.after.cidr_block)
	msg := sprintf("%s is outside 10.0.0.0/8", [r.address])
}

warn_untagged contains msg if {
	some r in written(data_stores | {"aws_instance", "aws_sqs_queue", "aws_vpc"})
	some tag in ["Environment", "Owner"]
	not r.change.after.tags_all[tag]
	msg := sprintf("%s has no %s tag", [r.address, tag])
}

warn_instance_size contains msg if {
	some r in written({"aws_instance", "aws_launch_template"})
	not regex.match(`\.(nano|micro|small|medium|large)$`, r.change.after.instance_type)
	msg := sprintf("%s is larger than large", [r.address])
}

warn_many_deletions contains msg if {
	deleted := [r | some r in input.resource_changes; "delete" in r.change.actions]
	count(deleted) > 10
	msg := sprintf("the plan destroys %d resources", [count(deleted)])
}
