terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.46"
    }
  }
}

provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true

  # Old releases don't read AWS_ENDPOINT_URL.
  endpoints {
    cloudwatchlogs = "http://127.0.0.1:5000"
    ec2            = "http://127.0.0.1:5000"
    iam            = "http://127.0.0.1:5000"
    ssm            = "http://127.0.0.1:5000"
    sts            = "http://127.0.0.1:5000"
  }
}
