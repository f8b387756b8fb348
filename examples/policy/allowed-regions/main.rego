# Resources and providers must be in the regions that data.yaml lists.
#
#   tfjson check plan.bin --policy examples/policy/allowed-regions --data examples/policy/allowed-regions
package main

deny_region contains "this policy needs --data that sets allowed_regions" if not data.allowed_regions

deny_region contains message if {
	some resource in input.resource_changes
	resource.mode == "managed"
	some action in resource.change.actions
	action in {"create", "update"}
	some attribute in region_attributes[split(resource.type, "_")[0]]
	region := resource.change.after[attribute]
	is_forbidden(region)
	message := sprintf("%s is in %s, which is not an allowed region", [resource.address, region])
}

# Before version 6 of the aws provider, only the provider has a region.
deny_region contains message if {
	some name, provider in input.configuration.provider_config
	region := provider_region(provider)
	is_forbidden(region)
	message := sprintf("the provider %s uses %s, which is not an allowed region", [name, region])
}

warn_region contains message if {
	some name, provider in input.configuration.provider_config
	provider.name == "aws"
	not provider_region(provider)
	message := sprintf("the region of the provider %s is not in the plan, so it was not checked", [name])
}

region_attributes := {"aws": ["region"], "azurerm": ["location"], "google": ["region", "location", "zone"]}

provider_region(provider) := provider.expressions.region.constant_value

provider_region(provider) := input.variables[trim_prefix(reference, "var.")].value if {
	not provider.module_address
	[reference] := provider.expressions.region.references
	startswith(reference, "var.")
}

is_forbidden(place) if {
	is_string(place)

	# Azure writes "West Europe" for westeurope, and Google's zone europe-west1-b is in europe-west1.
	region := regex.replace(lower(replace(place, " ", "")), `-[a-z]$`, "")
	not region in {"", "global"}
	not region in data.allowed_regions
}
