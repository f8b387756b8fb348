terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.33"
    }
  }
}

provider "google" {
  project      = "example-data"
  region       = "europe-west4"
  access_token = "CANARY-google-access-token"
}
