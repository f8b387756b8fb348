# Every resource that can have tags needs those that data.yaml lists.
#
#   tfjson check plan.bin --policy examples/policy/required-tags --data examples/policy/required-tags
package main

# Without its list, the rule below would pass every plan.
deny_missing_tag contains "this policy needs --data that sets required_tags" if not data.required_tags

deny_missing_tag contains message if {
	some resource in input.resource_changes
	resource.mode == "managed"
	some action in resource.change.actions
	action in {"create", "update"}
	attributes := tag_attributes[split(resource.type, "_")[0]]
	takes_tags(resource.change, attributes[0])
	some tag in data.required_tags
	not has_tag(resource.change, attributes, tag)
	message := sprintf("%s has no %s tag", [resource.address, tag])
}

# By provider. The first says that a type takes tags, and those of aws and google include the provider's defaults.
tag_attributes := {
	"aws": ["tags_all", "tags"],
	"azurerm": ["tags"],
	"google": ["effective_labels", "labels"],
}

takes_tags(change, attribute) if {
	some side in [change.after, change.after_unknown]
	attribute in object.keys(side)
}

# A tag whose value is known only after the apply is in after_unknown.
has_tag(change, attributes, tag) if {
	some side in [change.after, change.after_unknown]
	some attribute in attributes
	side[attribute][tag]
}
