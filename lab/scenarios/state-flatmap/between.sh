host=registry.terraform.io
[[ $TF == tofu-* ]] && host=registry.opentofu.org
sed "s/HOST/$host/; s/VERSION/${TF#*-}/" "$SCENARIO/flat.tfstate" >terraform.tfstate
