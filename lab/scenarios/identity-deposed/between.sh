python3 - <<'PY'
import json
state = json.load(open("terraform.tfstate"))
instances = state["resources"][0]["instances"]
instances.append({**instances[0], "deposed": "00000001"})
json.dump(state, open("terraform.tfstate", "w"), indent=2)
PY
