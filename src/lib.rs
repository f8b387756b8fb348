//! Reads Terraform and OpenTofu plans, state and configuration without the engine.
