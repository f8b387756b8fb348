//! `-var` and `-var-file`, in the order in which they were given.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use tfjson::VariableSource;

pub struct Variables(pub Vec<VariableSource>);

impl Args for Variables {
    fn augment_args(command: Command) -> Command {
        let flag = |name| Arg::new(name).long(name).action(ArgAction::Append);
        command
            .arg(
                flag("var")
                    .value_name("NAME=VALUE")
                    .help("Set a variable, for module sources and encryption; may be repeated"),
            )
            .arg(
                flag("var-file")
                    .value_name("FILE")
                    .value_parser(value_parser!(PathBuf))
                    .help("Set variables from a file; may be repeated"),
            )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places = |name| matches.indices_of(name).into_iter().flatten();
        let mut sources = Vec::new();
        for (place, text) in
            places("var").zip(matches.get_many::<String>("var").into_iter().flatten())
        {
            // A value parser's error would quote the text, which may be a passphrase.
            let (name, value) = text.split_once('=').ok_or_else(|| {
                clap::Error::raw(ErrorKind::InvalidValue, "-var takes NAME=VALUE")
            })?;
            sources.push((place, VariableSource::Value(name.into(), value.into())));
        }
        let files = matches
            .get_many::<PathBuf>("var-file")
            .into_iter()
            .flatten();
        sources.extend(places("var-file").zip(files.cloned().map(VariableSource::File)));
        sources.sort_by_key(|(place, _)| *place);
        Ok(Self(
            sources.into_iter().map(|(_, source)| source).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.append(&mut Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
