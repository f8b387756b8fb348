# Rules that need `tfjson show -json --extended` of a saved plan.
package main

# Without this, every rule below would pass on a document that lacks its facts.
deny contains "this policy needs --extended and a saved plan" if not input.tfjson.mode

deny contains "a plan made with -target is incomplete" if count(input.tfjson.targets) > 0

deny contains message if {
	some resource in input.resource_changes
	resource.type in {"aws_db_instance", "aws_dynamodb_table"}
	block := source(resource)
	not block.lifecycle.prevent_destroy
	message := sprintf("%s: %s lacks prevent_destroy", [place(block.location), resource.address])
}

deny contains message if {
	some resource in input.resource_changes
	some path, document in input.tfjson.documents[resource.address].after
	some statement in as_array(document.Statement)
	statement.Effect == "Allow"
	some action in as_array(statement.Action)
	endswith(action, "*")
	block := source(resource)
	location := object.get(block.attributes, path, block.location)
	message := sprintf("%s: %s allows %s", [place(location), resource.address, action])
}

# The block that declares a change's resource. One that has left the configuration gets a stand-in
# with no settings: were it undefined, a rule that calls this would pass just when the resource is destroyed.
source(resource) := block if {
	module := regex.replace(object.get(resource, "module_address", ""), `\[("(\\.|[^"\\])*"|\d+)\]`, "")
	prefix := {"managed": "", "data": "data.", "ephemeral": "ephemeral."}[resource.mode]
	address := sprintf("%s%s.%s", [prefix, resource.type, resource.name])
	removed := {"attributes": {}, "lifecycle": {}, "location": {}}
	block := object.get(input.tfjson, ["modules", module, "resources", address], removed)
}

place(location) := sprintf("%s:%d", [location.file, location.line]) if location.file

place(location) := "removed block" if not location.file

as_array(value) := value if is_array(value)

as_array(value) := [value] if not is_array(value)
