//! The flags and `KUBELORE_*` variables that front ends share. The modules below know only the plain types.

mod shared;

/// Makes a plain struct one that clap can flatten. The fields that are not listed keep their defaults.
macro_rules! flags {
    ($module:ident::$name:ident { $($(#[$($attribute:tt)*])* $field:ident: $type:ty,)* }) => {
        const _: () = {
            #[derive(clap::Args)]
            struct $name {
                $($(#[$($attribute)*])* $field: $type,)*
            }

            impl clap::FromArgMatches for crate::$module::$name {
                fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
                    let mut plain = Self::default();
                    plain.update_from_arg_matches(matches).map(|()| plain)
                }

                fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
                    let given = $name::from_arg_matches(matches)?;
                    $(self.$field = given.$field;)*
                    Ok(())
                }
            }

            impl clap::Args for crate::$module::$name {
                fn group_id() -> Option<clap::Id> {
                    $name::group_id()
                }

                fn augment_args(command: clap::Command) -> clap::Command {
                    $name::augment_args(command)
                }

                fn augment_args_for_update(command: clap::Command) -> clap::Command {
                    $name::augment_args_for_update(command)
                }
            }
        };
    };
}

pub(crate) use flags;
