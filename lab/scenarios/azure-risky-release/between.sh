# There is no mock of this API, so the state of the previous release is prepared.
[[ $TF == tofu-* ]] && registry=registry.opentofu.org || registry=registry.terraform.io
sed "s/registry.terraform.io/$registry/" "$SCENARIO/prior.tfstate" >terraform.tfstate
python3 "$SCENARIO/sign_in.py" >/dev/null 2>&1
