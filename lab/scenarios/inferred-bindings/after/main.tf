provider "google" {
  project      = "test"
  access_token = "test"
}

resource "terraform_data" "new" {}

data "google_iam_policy" "bindings" {
  binding {
    role    = "roles/viewer"
    members = ["user:${terraform_data.new.id}", "group:a"]
  }
  binding {
    role    = "roles/viewer"
    members = ["allUsers"]
  }
  binding {
    role    = "roles/editor"
    members = ["user:b"]
    condition {
      title      = "t"
      expression = "resource.name == \"${terraform_data.new.id}\""
    }
  }
  audit_config {
    service = "allServices"
    audit_log_configs {
      log_type = "DATA_READ"
    }
  }
}
