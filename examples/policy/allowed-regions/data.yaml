allowed_regions: [eu-central-1, eu-west-1, europe-west1, westeurope]
