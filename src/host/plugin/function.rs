//! A provider's function in `providers schema -json`, where the products differ most.

use serde::Serialize;

use super::listing::TypeText;
use super::wire;
use crate::dialect::Dialect;
use crate::error::Result;

#[derive(Serialize)]
pub struct Function {
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecation_message: Option<String>,
    return_type: TypeText,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variadic_parameter: Option<Parameter>,
}

#[derive(Serialize)]
struct Parameter {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(rename = "is_nullable", skip_serializing_if = "std::ops::Not::not")]
    nullable_before: bool,
    #[serde(rename = "type")]
    ty: TypeText,
    #[serde(rename = "is_nullable", skip_serializing_if = "std::ops::Not::not")]
    nullable_after: bool,
}

impl Function {
    pub fn new(function: &wire::Function, dialect: Dialect) -> Result<Self> {
        let in_full = dialect.lists_functions_in_full();
        let text = |text: &str| (in_full || !text.is_empty()).then(|| text.to_owned());
        let parameter = |parameter: &wire::Parameter| {
            Ok(Parameter {
                name: text(&parameter.name),
                description: text(&parameter.description),
                nullable_before: parameter.nullable && !in_full,
                ty: TypeText::new(&parameter.ty, !in_full)?,
                nullable_after: parameter.nullable && in_full,
            })
        };
        let parameters = function.parameters.iter().map(parameter);
        let variadic = function.variadic_parameter.as_ref().map(parameter);
        let result = function.result.as_ref().map_or("", |result| &result.ty);
        Ok(Self {
            description: text(&function.description),
            summary: text(&function.summary),
            deprecation_message: text(&function.deprecation_message).filter(|_| !in_full),
            return_type: TypeText::new(result, !in_full)?,
            parameters: parameters.collect::<Result<_>>()?,
            variadic_parameter: variadic.transpose()?,
        })
    }
}
