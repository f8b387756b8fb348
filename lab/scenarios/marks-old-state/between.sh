# Terraform 1.5.7 stores the marks that come from the configuration, and none from the schema.
old=$(mktemp -d)
cp "$SCENARIO/old.tf" "$old"
terraform-1.5.7 -chdir="$old" init
terraform-1.5.7 -chdir="$old" apply -auto-approve
cp "$old/terraform.tfstate" .
rm -r "$old"
