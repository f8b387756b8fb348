terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

resource "terraform_data" "new" {}

locals {
  id = terraform_data.new.id
}

data "aws_iam_policy_document" "base" {
  policy_id = "base"
  statement {
    sid       = "Read"
    actions   = ["s3:GetObject", "s3:ListBucket"]
    resources = ["arn:aws:s3:::${local.id}/&{aws:username}/<a>"]
    principals {
      type        = "*"
      identifiers = ["*"]
    }
    dynamic "condition" {
      for_each = { "aws:SourceVpc" = [local.id], "aws:SourceVpce" = ["b", "a-${local.id}"] }
      content {
        test     = "StringEquals"
        variable = condition.key
        values   = condition.value
      }
    }
  }
  dynamic "statement" {
    for_each = ["a", "b"]
    content {
      effect        = "Deny"
      not_actions   = ["sqs:*"]
      not_resources = ["${statement.value}-${local.id}"]
      not_principals {
        type        = "AWS"
        identifiers = ["1-${local.id}", "2-${local.id}"]
      }
      not_principals {
        type        = "Service"
        identifiers = ["sns.amazonaws.com"]
      }
    }
  }
}

data "aws_iam_policy_document" "merged" {
  source_policy_documents = [
    data.aws_iam_policy_document.base.json,
    jsonencode({ Version = "2008-10-17", Statement = [
      { Sid = "Own", Effect = "Allow", Action = "*", Resource = "*" },
      { Sid = "Last", Effect = "Allow", Action = "*", Resource = "*" },
      { effect = "Deny", Action = ["a", "b"], Resource = [local.id], Principal = { AWS = ["1", "2"] }, Condition = { Bool = { tls = false }, Null = { x = ["y"] } } },
    ] }),
  ]
  override_policy_documents = [
    "{\"Statement\": [{\"Sid\": \"Last\", \"Effect\": \"Deny\", \"Action\": \"*\", \"Resource\": \"${local.id}\"}]}",
  ]
  statement {
    sid       = "Own"
    actions   = ["kms:Decrypt"]
    resources = [local.id]
  }
}

locals {
  # Whichever branch is taken, the plan can't tell.
  unreadable = length(local.id) > 1 ? jsonencode({ Statement = [{ Sid = "Read", Effect = "Deny", Action = "*" }] }) : "{}"
}

data "aws_iam_policy_document" "open_source" {
  source_policy_documents = [local.unreadable]
  statement {
    sid     = "Kept"
    actions = ["s3:*"]
  }
}

data "aws_iam_policy_document" "open_override" {
  override_policy_documents = [local.unreadable]
  statement {
    sid     = "Read"
    actions = ["s3:GetObject"]
  }
  statement {
    actions = ["sqs:SendMessage"]
  }
}

data "aws_iam_policy_document" "open_sid" {
  source_policy_documents = [jsonencode({ Statement = [{ Sid = "Ab", Action = "a" }, { Sid = "Cd", Action = "c" }] })]
  statement {
    sid     = "A${length(local.id) > 1 ? "b" : "c"}"
    actions = ["b"]
  }
}
