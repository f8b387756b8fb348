terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.74"
    }
  }
}

provider "azurerm" {
  features {}
  subscription_id                 = "00000000-0000-0000-0000-000000000001"
  tenant_id                       = "00000000-0000-0000-0000-000000000002"
  resource_provider_registrations = "none"
  use_cli                         = false
  use_msi                         = true
  msi_endpoint                    = "http://127.0.0.1:8642/token"
}
